import type { VNode } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import type { OccupancyCurve } from "../../analysis/launch/occupancy-steps.js";
import { ThemeContext } from "../state/theme.js";

interface Props {
  readonly title: string;
  readonly curve: OccupancyCurve;
  /** The value that the launch has. It is one of the curve's. */
  readonly current: number;
  readonly show: (value: number) => string;
  /** Whether the values are bytes, which the axis shows as KiB. */
  readonly inKiB?: boolean;
}

const HEIGHT = 190;
/** Threads, registers and bytes all come in powers of two. */
const TICK_STEPS = Array.from({ length: 160 }, (_, power) => 2 ** power);

/** Occupancy against one figure of a launch. The caption follows the pointer. */
export function OccupancyChart({ title, curve, current, show, inKiB = false }: Props): VNode {
  const holder = useRef<HTMLDivElement>(null);
  const theme = useContext(ThemeContext);
  const [pointed, setPointed] = useState<number | null>(null);
  // Sizes are rounded up, so each point holds for the range that ends at it. The first starts at 1.
  const [least, ofLeast] = curve[0]!;
  const points: OccupancyCurve = least > 1 ? [[1, ofLeast], ...curve] : curve;
  const marked = points.findIndex(([value]) => value === current);

  useEffect(() => {
    const element = holder.current!;
    const unit = inKiB ? 1024 : 1;
    const plot = new uPlot(
      optionsFor(element, marked, inKiB ? "K" : "", setPointed),
      [points.map(([value]) => value / unit), points.map(([, percent]) => percent)],
      element,
    );
    const observer = new ResizeObserver(() =>
      plot.setSize({ width: element.clientWidth, height: HEIGHT }),
    );
    observer.observe(element);
    return () => {
      observer.disconnect();
      plot.destroy();
    };
  }, [curve, theme]);

  const describe = ([value, percent]: OccupancyCurve[number]): string =>
    `${Math.round(percent)}% at ${show(value)}`;
  const now = points[marked]!;
  const best = curve.reduce((a, b) => (b[1] > a[1] ? b : a));
  return (
    <figure class="chart">
      <figcaption>
        <span>Occupancy by {title}</span>
        <b>{describe(points[pointed ?? marked] ?? now)}</b>
      </figcaption>
      <div
        ref={holder}
        style={{ height: `${HEIGHT}px` }}
        role="img"
        aria-label={`This launch has ${describe(now)}. The highest is ${describe(best)}.`}
      />
    </figure>
  );
}

function optionsFor(
  element: HTMLElement,
  marked: number,
  suffix: string,
  onPoint: (index: number | null) => void,
): uPlot.Options {
  const style = getComputedStyle(element);
  const colour = (name: string): string => style.getPropertyValue(`--${name}`);
  const axis: uPlot.Axis = {
    stroke: colour("muted"),
    font: `11px ${style.fontFamily}`,
    grid: { stroke: colour("line-soft"), width: 1 },
    ticks: { show: false },
  };
  const labels = (unit: string) => (_: uPlot, ticks: number[]) => ticks.map((n) => `${n}${unit}`);
  return {
    width: element.clientWidth,
    height: HEIGHT,
    padding: [10, 14, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false } },
    scales: { x: { time: false, range: (_, __, most) => [0, most] }, y: { range: [0, 100] } },
    axes: [
      { ...axis, size: 26, space: 44, incrs: TICK_STEPS, values: labels(suffix) },
      { ...axis, size: 46, gap: 9, splits: [0, 25, 50, 75, 100], values: labels("%") },
    ],
    series: [
      {},
      {
        stroke: colour("accent"),
        fill: colour("accent-wash"),
        width: 2,
        points: { show: false },
        paths: uPlot.paths.stepped!({ align: -1 }),
      },
    ],
    hooks: {
      setCursor: [({ cursor }) => onPoint(cursor.idx ?? null)],
      draw: [(plot) => drawMark(plot, marked, colour("text"), colour("surface"))],
    },
  };
}

/** A dot on the curve, with a dashed line down to the axis. */
function drawMark(plot: uPlot, index: number, ink: string, paper: string): void {
  const { ctx, bbox, data } = plot;
  const x = plot.valToPos(data[0][index]!, "x", true);
  const y = plot.valToPos(data[1]![index]!, "y", true);
  const pixel = devicePixelRatio;
  ctx.save();
  ctx.strokeStyle = ink;
  ctx.lineWidth = pixel;
  ctx.setLineDash([3 * pixel, 3 * pixel]);
  ctx.beginPath();
  ctx.moveTo(x, y);
  ctx.lineTo(x, bbox.top + bbox.height);
  ctx.stroke();

  ctx.fillStyle = ink;
  ctx.strokeStyle = paper;
  ctx.lineWidth = 2 * pixel;
  ctx.setLineDash([]);
  ctx.beginPath();
  ctx.arc(x, y, 5.5 * pixel, 0, 2 * Math.PI);
  ctx.fill();
  ctx.stroke();
  ctx.restore();
}
