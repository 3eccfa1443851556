import { DIRECTIVES } from "../../../grammar/keywords.js";
import { bestOccupancy } from "../../analysis/launch/block-sizes.js";
import { resolveFatbin } from "../../analysis/load/resolve.js";
import { fatbinsOfModule } from "../../input/text.js";
import type { ListedKernel } from "../../model/kernel.js";
import { type FunctionHeader, isKernel, type Parameter } from "../../syntax/ast.js";
import { SUFFIX_KINDS } from "../../syntax/directive.js";
import { DIRECTIVE_GATES, FEATURE_GATES, type Gate } from "../../targets/feature-gates.js";
import { GpuArch } from "../../targets/gpu-arch.js";
import type { Gpu } from "../../targets/gpus.js";
import { DIRECTIVE_MEANINGS, OTHER_MEANINGS, STATEMENT_MEANINGS } from "../../targets/meanings.js";
import type { Cursor } from "./document.js";
import { referentOf } from "./navigation.js";
import { kernelIn } from "./outline.js";

export interface WordInfo {
  readonly meaning: string;
  readonly gate: Gate | undefined;
}

export type Hover =
  | ({ readonly kind: "word"; readonly word: string } & WordInfo)
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "func"; readonly header: FunctionHeader }
  | { readonly kind: "parameter"; readonly param: Parameter; readonly offset: number | null }
  | {
      readonly kind: "kernel";
      readonly kernel: ListedKernel;
      /** Occupancy is that with the whole budget, since only ptxas knows what a thread really uses. */
      readonly gpus: readonly {
        readonly gpu: Gpu;
        readonly loads: boolean;
        readonly registerBudget: number | null;
        readonly occupancy: number | null;
      }[];
    };

const MEANINGS = new Map(Object.entries({ ...STATEMENT_MEANINGS, ...OTHER_MEANINGS }));
const GATES = new Map<string, Gate>(Object.entries(FEATURE_GATES));

export function wordInfo(word: string): WordInfo | undefined {
  const kind = SUFFIX_KINDS.find((each) => DIRECTIVES[each].keyword === word);
  if (kind) return { meaning: DIRECTIVE_MEANINGS[kind].meaning, gate: DIRECTIVE_GATES[kind] };
  const meaning = MEANINGS.get(word);
  return meaning === undefined ? undefined : { meaning, gate: GATES.get(word) };
}

export function hoverAt(cursor: Cursor, gpus: readonly Gpu[]): Hover | undefined {
  const { part, word, span } = cursor;
  // In `ld.global`, the word is a part of an instruction.
  const info = !/\w/.test(part.source.charAt(span.start - 1)) && wordInfo(word);
  if (info) return { kind: "word", word, ...info };
  const { fn, param } = referentOf(cursor) ?? {};
  if (!fn) return /^[A-Za-z_$]/.test(word) ? { kind: "name", name: word } : undefined;
  const kernel = isKernel(fn) ? kernelIn(part, fn.header) : undefined;
  if (param) {
    return {
      kind: "parameter",
      param,
      offset: kernel?.params[fn.header.params.indexOf(param)]?.offset ?? null,
    };
  }
  if (!kernel) return { kind: "func", header: fn.header };
  return {
    kind: "kernel",
    kernel,
    gpus: gpus.map((gpu) => {
      const there = kernelIn(part, fn.header, new GpuArch(gpu.sm));
      const { registerBudget } = there;
      const loads = fatbinsOfModule(part.module).some(
        (fatbin) => !resolveFatbin(fatbin, gpu).failure,
      );
      return {
        gpu,
        loads,
        registerBudget,
        occupancy: bestOccupancy({ ...there, registers: registerBudget }, gpu),
      };
    }),
  };
}
