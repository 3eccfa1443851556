import type { ListedKernel } from "../model/kernel.js";
import type { Demangle } from "../names/demangler.js";
import type { Hover, WordInfo } from "../queries/editor/hover.js";
import type { FunctionHeader } from "../syntax/ast.js";
import { printParameter } from "../syntax/print.js";
import { describeGpu } from "../targets/gpus.js";
import { clip } from "../text/phrase.js";
import { showBlock, showBytes, showCluster } from "./figures.js";
import { code, prose } from "./markdown.js";

const MAX_NAME = 2000;

/** As Markdown, in which all that comes from the file is code. Empty if there is nothing to say. */
export function hoverText(hover: Hover, demangle: Demangle): string {
  const title = (name: string): string => code(clip(demangle(name), MAX_NAME));
  const ifMangled = (name: string): string => (demangle(name) === name ? "" : title(name));
  switch (hover.kind) {
    case "word":
      return `${code(hover.word)}\n\n${wordText(hover)}`;
    case "name":
      return ifMangled(hover.name);
    case "func":
      return `${ifMangled(hover.header.name)}\n\n${code(clip(signatureOf(hover.header).label, MAX_NAME))}`.trim();
    case "parameter":
      return (
        code(printParameter(hover.param)) +
        (hover.offset === null ? "" : `\n\nAt offset ${hover.offset} of the arguments.`)
      );
    case "kernel":
      return [title(hover.kernel.name), figuresOf(hover.kernel), occupancyOf(hover.gpus)]
        .filter(Boolean)
        .join("\n\n");
  }
}

export function wordText({ meaning, gate }: WordInfo): string {
  const needs =
    gate && `Needs PTX ISA ${gate.isa}${gate.sm ? ` and sm_${gate.sm}` : ", on any target"}.`;
  return prose(meaning) + (needs ? `\n\n${needs}` : "");
}

/** A header on one line, and where each parameter is in that. */
export function signatureOf({ kind, name, returns, params }: FunctionHeader): {
  label: string;
  params: [number, number][];
} {
  let label = `.${kind} ${returns ? `(${returns.map(printParameter).join(", ")}) ` : ""}${name}(`;
  const places = params.map((param, index): [number, number] => {
    const start = (label += index > 0 ? ", " : "").length;
    return [start, (label += printParameter(param)).length];
  });
  return { label: `${label})`, params: places };
}

function figuresOf(kernel: ListedKernel): string {
  const { registerBudget, arch, sharedBytes, paramBytes } = kernel;
  return [
    `- Block: ${showBlock(kernel) ?? "any"}`,
    showCluster(kernel) && `- Cluster: ${showCluster(kernel)}`,
    registerBudget !== null && `- Register budget: ${registerBudget}${arch ? ` on ${arch}` : ""}`,
    sharedBytes > 0 && `- Static shared memory: ${showBytes(sharedBytes)}`,
    paramBytes !== null && `- Parameters: ${showBytes(paramBytes)}`,
  ]
    .filter(Boolean)
    .join("\n");
}

function occupancyOf(gpus: (Hover & { kind: "kernel" })["gpus"]): string {
  const lines = gpus.map(({ gpu, loads, registerBudget, occupancy }) => {
    const figure =
      occupancy === null ? "not known" : `${occupancy}%, with ${registerBudget} registers`;
    return `- ${prose(describeGpu(gpu))}: ${loads ? figure : "the module does not load"}`;
  });
  return lines.length > 0
    ? `Occupancy if a thread uses its whole budget:\n\n${lines.join("\n")}`
    : "";
}
