import type { VNode } from "preact";
import type { SizeNode } from "../../analysis/size/tree.js";
import { sum } from "../../text/group.js";
import { printable } from "../../text/phrase.js";
import { showSize } from "../parts/numbers.js";

interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** The shape that the style sheet gives the map. */
const WHOLE: Box = { x: 0, y: 0, width: 160, height: 100 };
const HUES = 6;

/** A node's children, each with its own children inside. The table beside it has the same figures and links. */
export function Treemap({
  node,
  onEnter,
}: {
  readonly node: SizeNode;
  readonly onEnter: (index: number) => void;
}): VNode {
  return (
    <div
      class="treemap"
      role="img"
      aria-label={`The parts of ${printable(node.name)} by size. The table below lists them.`}
    >
      {layOut(node.children, WHOLE).map(([child, box], index) => (
        <div
          class={`tile hue-${index % HUES}${child.children.length > 0 ? " opens" : ""}`}
          style={placeIn(WHOLE, box)}
          title={captionOf(child)}
          onClick={() => child.children.length > 0 && onEnter(index)}
        >
          <span class="tile-name">{captionOf(child)}</span>
          <div class="tile-parts">
            {layOut(child.children, box).map(([part, inner]) => (
              <div
                class="tile"
                style={placeIn(box, inner)}
                title={`${printable(child.name)}: ${captionOf(part)}`}
              >
                {inner.width > 10 && inner.height > 5 && (
                  <span class="tile-name">{shortName(part)}</span>
                )}
              </div>
            ))}
          </div>
        </div>
      ))}
    </div>
  );
}

/** A tile has room only for the end of a path or of a qualified name. */
function shortName({ name }: SizeNode): string {
  return printable(name.split(/\/|::/).at(-1)!);
}

function captionOf(node: SizeNode): string {
  return `${shortName(node)}, ${showSize(node.bytes)}`;
}

function placeIn(outer: Box, { x, y, width, height }: Box): Record<string, string> {
  const [across, down] = [outer.width, outer.height].map(
    (whole) => (part: number) => `${(100 * part) / whole}%`,
  );
  return {
    left: across!(x - outer.x),
    top: down!(y - outer.y),
    width: across!(width),
    height: down!(height),
  };
}

/** Splits the list where its bytes are half, and the box across its longer side, so that tiles stay near square. */
function layOut(nodes: readonly SizeNode[], box: Box): [SizeNode, Box][] {
  if (nodes.length <= 1) return nodes.map((node) => [node, box]);
  const total = sum(nodes.map(({ bytes }) => bytes));
  let [count, bytes] = [1, nodes[0]!.bytes];
  while (count < nodes.length - 1 && bytes + nodes[count]!.bytes / 2 < total / 2) {
    bytes += nodes[count++]!.bytes;
  }
  const [start, extent] =
    box.width > box.height ? (["x", "width"] as const) : (["y", "height"] as const);
  const first = (box[extent] * bytes) / total;
  return [
    ...layOut(nodes.slice(0, count), { ...box, [extent]: first }),
    ...layOut(nodes.slice(count), {
      ...box,
      [start]: box[start] + first,
      [extent]: box[extent] - first,
    }),
  ];
}
