import { roundUp } from "../../../analysis/kernel/shape.js";
import { type Link, type LinkedSymbol, nameOf } from "../../../analysis/link/link.js";
import { endOf } from "../../../analysis/module/bodies.js";
import { CONST_BYTES } from "../../../targets/allocation.js";
import { gpuAt } from "../../../targets/gpus.js";
import { closure, leadingTo } from "../../../text/graph.js";
import { inModule, type LinkFinding, type Rule } from "../../rule.js";
import { staticSharedLimit } from "../arch/shared-too-large.js";

const FIRST = inModule(".const .b8 a[32768];");

export const tooMuchData: Rule = {
  id: "link/too-much-data",
  severity: "error",
  summary:
    "The linked modules have at most 64 KiB of `.const` data, and each kernel's static shared memory is within its limit.",
  explanation:
    'nvlink says "uses too much global constant data" or "uses too much shared data". Every `.const` variable counts, used or not. A kernel\'s shared memory includes that of the functions that it calls in other modules, and its limit is that of `arch/shared-too-large`.',
  invalid: [FIRST, inModule(".const .b8 b[32769];")],
  valid: [FIRST, inModule(".const .b8 b[32768];")],
  *checkLink(link) {
    yield* checkConstants(link);
    yield* checkShared(link);
  },
};

function* checkConstants(link: Link): Generator<LinkFinding> {
  let end = 0;
  let at: LinkedSymbol | undefined;
  for (const symbol of link.definitions) {
    if (symbol.kind !== "variable" || symbol.space !== "const") continue;
    end = roundUp(end, symbol.align) + (symbol.size ?? 0);
    if (end > CONST_BYTES) at ??= symbol;
  }
  if (!at) return;
  const message = `${nameOf(link, at)} does not fit: the modules have ${end} bytes of \`.const\` data, and the limit is ${CONST_BYTES}. Move a part of it to \`.global\`.`;
  yield { at, message };
}

function* checkShared(link: Link): Generator<LinkFinding> {
  const { arch, definitions, callsOf } = link;
  const limit = staticSharedLimit(arch, arch && gpuAt(arch.base)?.limits);
  // Most links have too little for any kernel to be over, and need no walk for each kernel.
  if (bytesOf(definitions) <= limit) return;
  const notable = leadingTo(definitions, callsOf, ({ shared }) => shared.length > 0);
  for (const at of definitions) {
    if (at.kind !== "entry") continue;
    const reached = closure<LinkedSymbol>([at], (symbol) =>
      callsOf(symbol).filter((next) => notable.has(next)),
    );
    const bytes = bytesOf([...reached]);
    if (bytes <= limit) continue;
    const message = `${nameOf(link, at)} uses too much shared data: ${bytes} static bytes with the functions that it calls, and the limit is ${limit}. Move a part of it to dynamic shared memory.`;
    yield { at, message };
  }
}

/** nvlink chooses its own order, so this takes one that needs little padding. */
function bytesOf(symbols: readonly LinkedSymbol[]): number {
  return endOf(symbols.flatMap(({ shared }) => shared).sort((a, b) => b.align - a.align));
}
