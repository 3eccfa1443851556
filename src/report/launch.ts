import { showShape, volume } from "../analysis/kernel/shape.js";
import type { OccupancyStep } from "../analysis/launch/occupancy-steps.js";
import type { SmResource } from "../analysis/launch/occupancy.js";
import { describeImage } from "../analysis/load/select-image.js";
import { withoutParameters } from "../names/shorten.js";
import type { LaunchOccupancy, LaunchResult } from "../queries/judge-launch.js";
import { counted, listed, printable } from "../text/phrase.js";
import { headline } from "./pretty.js";
import { paragraph, sectionsOf, type Style, type Theme, wrap } from "./theme.js";

const RESOURCES: Readonly<Record<SmResource, string>> = {
  warps: "the warps that an SM holds",
  blocks: "the blocks that an SM holds",
  registers: "registers",
  sharedMemory: "shared memory",
  barriers: "barriers",
};

const BLOCK_NOTES: Readonly<Record<LaunchResult["blockFrom"], string>> = {
  given: "",
  reqntid: " (from .reqntid)",
  record: " (from Triton's record)",
  recommended: " (recommended)",
};

const BAR_WIDTH = 32;

/** The answer in a sentence: its first words, their style, and the rest. */
export function launchVerdict(result: LaunchResult): {
  verdict: string;
  style: Style;
  rest: string;
} {
  const { launches, maxRegisters, gpu, block, blockFrom, grid, cluster } = result;
  const shapes = [
    `block ${showShape(block)}${BLOCK_NOTES[blockFrom]}`,
    grid && `grid ${showShape(grid)}`,
    cluster && `cluster ${showShape(cluster)}`,
  ];
  const room =
    launches && result.maxDynamicSharedBytes !== null
      ? `, and at most ${result.maxDynamicSharedBytes} bytes of dynamic shared memory`
      : "";
  const rest = `on ${gpu} with ${shapes.filter(Boolean).join(", ")}${room}`;
  if (launches === false) return { verdict: "does not launch", style: "red", rest };
  if (launches === null) return { verdict: "may launch", style: "yellow", rest };
  if (maxRegisters === null) return { verdict: "launches", style: "green", rest };
  return { verdict: `launches only with at most ${maxRegisters} registers`, style: "yellow", rest };
}

/** What follows from the launch, a sentence each. */
export function launchFacts(result: LaunchResult): string[] {
  const { launches, occupancy, gridInBlocks, tiles, image, arch, member, sharedBytes } = result;
  const source =
    describeImage({ kind: image, arch }) + (member === null ? "" : ` in ${printable(member)}`);
  const registers =
    occupancy && !occupancy.registersAssumed && !occupancy.registersGiven
      ? `${occupancy.registers} registers a thread and `
      : "";
  return [
    occupancy &&
      `This is the ${source}, with ${registers}${sharedBytes} bytes of shared memory a block.`,
    !!occupancy?.registersGiven &&
      `A thread uses the ${occupancy.registers} registers that you gave.`,
    !!result.stackBytes &&
      `A thread's stack is ${result.stackBytes} bytes${result.spills === null ? "" : `, with ${result.spills || "no"} spill and refill instructions`}.`,
    result.smsNeeded !== null && `The cooperative grid needs ${counted(result.smsNeeded, "SM")}.`,
    gridInBlocks && `The grid counts clusters, so it makes ${volume(gridInBlocks)} blocks.`,
    tiles && `The block splits into ${counted(tiles.count, "tile")} of ${tiles.size}.`,
    launches && occupancy && describeOccupancy(occupancy),
    launches && occupancy?.nextStep && describeStep(occupancy.nextStep),
    result.caveat,
  ].filter((fact) => typeof fact === "string");
}

export function prettyLaunch(result: LaunchResult, name: string, theme: Theme): string {
  const { diagnostics, occupancy, assumptions } = result;
  const { verdict, style, rest } = launchVerdict(result);
  const sections = [
    [
      theme.paint(
        "bold",
        printable(theme.wraps && name.length > theme.width ? withoutParameters(name) : name),
      ),
      paragraph(`${theme.paint(style, verdict)} ${rest}`, theme),
    ],
    diagnostics.map((diagnostic) => headline(diagnostic, theme)),
    launchFacts(result).map((fact) => wrap(fact, theme.width, "")),
    occupancy ? chartLines(occupancy, theme) : [],
    assumptions.length > 0
      ? ["Assumed:", ...assumptions.map((text) => wrap(`- ${text}`, theme.width))]
      : [],
  ];
  return sectionsOf(sections);
}

function describeOccupancy({
  percent,
  blocksPerSm,
  warpsPerSm,
  maxWarpsPerSm,
  limitedBy,
}: LaunchOccupancy): string {
  const limits = listed(limitedBy.map((resource) => RESOURCES[resource]));
  return `Occupancy is ${Math.round(percent)}%: ${counted(blocksPerSm, "block")} and ${warpsPerSm} of ${maxWarpsPerSm} warps per SM, limited by ${limits}.`;
}

function describeStep({ registers, sharedBytes, bounds, percent }: OccupancyStep): string {
  const needs = [
    registers !== null && `${registers} registers`,
    sharedBytes !== null && `${sharedBytes} bytes of shared memory`,
  ];
  const step = `The next step is at ${listed(needs.filter((need) => need !== false))}: ${Math.round(percent)}%.`;
  if (!bounds) return step;
  const { maxntid, minnctapersm } = bounds;
  const how =
    maxntid === null
      ? `\`.minnctapersm ${minnctapersm}\``
      : `\`__launch_bounds__(${maxntid}, ${minnctapersm})\`, which is \`.maxntid ${maxntid} .minnctapersm ${minnctapersm}\``;
  return `${step} Ask for it with ${how}. With fewer registers, the kernel may spill.`;
}

function chartLines({ byBlockSize }: LaunchOccupancy, { paint }: Theme): string[] {
  const bars = byBlockSize.map(({ threads, percent, asked, best }) => {
    const bar = "#".repeat(Math.round((percent / 100) * BAR_WIDTH)).padEnd(BAR_WIDTH, ".");
    const marks = [asked && "this launch", best && "best"].filter(Boolean).join(", ");
    const line = `${String(threads).padStart(7)}  ${paint(asked ? "cyan" : "dim", bar)} ${String(Math.round(percent)).padStart(3)}%`;
    return marks ? `${line}  <- ${marks}` : line;
  });
  return [paint("dim", "threads  occupancy"), ...bars];
}
