import { DOT_WORDS } from "../../../grammar/tokens.js";
import { BINARY_RULES } from "../../binary/binary-error.js";
import { MAX_SYNTAX_ERRORS } from "../../syntax/limits.js";
import { READER_RULES } from "../../syntax/reader-rules.js";
import { readerDiagnostics } from "../checks.js";
import { respelled, replaced } from "../fixes.js";
import { inModule, type Rule } from "../rule.js";

// The rules that a reader reports as it goes. A check here only adds fixes.

export const TEXT_READER_RULES: readonly Rule[] = [
  {
    id: READER_RULES.unexpectedToken.id,
    severity: "error",
    summary: "The text follows PTX's grammar.",
    explanation:
      "ptxas stops at its first syntax error. ptx-header continues with the next function, so one run finds an error in each. A function whose header has one is left out of every result.",
    invalid: inModule(".entry k(.param .u32) {}"),
    valid: inModule(".entry k(.param .u32 n) {}"),
  },
  {
    id: READER_RULES.unknownDirective.id,
    severity: "error",
    summary: "Each word that starts with a dot is one that PTX has.",
    explanation:
      "Directives are in lower case, and a space separates a directive from its operands. In a module whose ISA is newer than any known here, this is a warning and the kernel is still read.",
    invalid: inModule(".entry k() .maxtnid 256 {}"),
    valid: inModule(".entry k() .maxntid 256 {}"),
    check: (context) =>
      readerDiagnostics(context, READER_RULES.unknownDirective).map((found) => ({
        ...found,
        fixes: [respelled(context, found.span!, DOT_WORDS)],
      })),
  },
  {
    id: READER_RULES.unclosed.id,
    severity: "error",
    summary: "Each body, string and comment is closed.",
    explanation:
      "At the end of a file, this most often means that the file is incomplete. Strings have no escapes, and comments do not nest.",
    invalid: inModule(".entry k() { ret;"),
    valid: inModule(".entry k() { ret; }"),
  },
  {
    id: READER_RULES.integerOverflow.id,
    severity: "error",
    summary: "An operand, alignment or array length fits in 32 bits.",
    explanation:
      "ptxas refuses a larger one, or by accident lets it overflow. The ids of `.unified` have 64 bits.",
    invalid: inModule(".entry k() .maxnreg 4294967360 {}"),
    valid: inModule(".entry k() .maxnreg 64 {}"),
  },
  {
    id: READER_RULES.nulByte.id,
    severity: "error",
    summary: "The text contains no NUL byte.",
    explanation:
      "ptxas refuses one from CUDA 13.0, even in a comment. Older releases and the driver silently drop all that follows it.",
    invalid: inModule(".entry j() {}\0\n.entry k() {}"),
    valid: inModule(".entry j() {}\n.entry k() {}"),
  },
  {
    id: READER_RULES.nonAscii.id,
    severity: "error",
    summary: "Code is ASCII.",
    explanation:
      "Names cannot have accents, and a no-break space, as text copied from a web page often has, is not a space.",
    invalid: inModule(".entry caf\u00E9() {}"),
    valid: inModule(".entry cafe() {}"),
    check: (context) =>
      readerDiagnostics(context, READER_RULES.nonAscii).map((found) => {
        const { start, end } = found.span!;
        const isSpace = /^(?:\xc2?\xa0)+$/.test(context.module.text.slice(start, end));
        return { ...found, fixes: [isSpace && replaced("Write a space", found.span!, " ")] };
      }),
  },
  {
    id: READER_RULES.notText.id,
    severity: "error",
    summary: "The file is ASCII text, and not UTF-16 or a binary.",
    explanation:
      "Windows PowerShell writes UTF-16 when output is redirected with `>`; save the file again as UTF-8. `format`, `edit` and `lint --fix` cannot change a cubin, a library or a wheel; the other commands read them.",
    invalid: "\x7FELF",
    valid: inModule(".entry k() {}"),
  },
  {
    id: READER_RULES.overLimit.id,
    severity: "error",
    summary: "A header has at most 8 MB. A module has at most 500 MB and 10000 syntax errors.",
    explanation:
      "These are the limits of ptx-header, not of PTX, and real files are far below them. They limit the time and memory that any input can take.",
    invalid: inModule(".alias;\n".repeat(MAX_SYNTAX_ERRORS + 1)),
    valid: inModule(".entry k() {}"),
  },
  {
    id: READER_RULES.missingVersion.id,
    severity: "error",
    summary: "A module starts with `.version`.",
    explanation:
      "Only comments may come before it. A header on its own is still read, so `bounds` works on it, but ptxas refuses the file.",
    invalid: ".entry k() {}",
    valid: inModule(".entry k() {}"),
  },
  {
    id: READER_RULES.missingTarget.id,
    severity: "error",
    summary: "`.target` follows `.version`.",
    explanation:
      "It names the oldest architecture that the code is for, and so the features that it may use.",
    invalid: ".version 9.0\n.entry k() {}",
    valid: inModule(".entry k() {}"),
  },
  {
    id: READER_RULES.preambleOrder.id,
    severity: "error",
    summary: "`.version`, `.target` and `.address_size` come first, in that order.",
    explanation:
      "Only comments and line markers may come before or between them. `.target` may repeat; the others may not.",
    invalid: ".version 9.0\n.address_size 64\n.target sm_90",
    valid: inModule(".address_size 64"),
  },
  {
    id: READER_RULES.secondVersion.id,
    severity: "error",
    summary: "A file holds one module.",
    explanation:
      "ptxas refuses modules joined with `cat`. Each of them is still read and checked on its own. The modules of a `cuobjdump -ptx` dump are not reported.",
    invalid: `${inModule(".entry j() {}")}\n${inModule(".entry k() {}")}`,
    valid: inModule(".entry j() {}\n.entry k() {}"),
  },
];

export const BINARY_READER_RULES: readonly Rule[] = [
  {
    id: BINARY_RULES.damaged,
    severity: "error",
    summary: "A binary is complete, and its headers agree with its contents.",
    explanation:
      "The usual cause is a download or a copy that stopped early. The parts that can be read are still reported, but an answer about the whole file may be wrong.",
  },
  {
    id: BINARY_RULES.unreadable,
    severity: "warning",
    summary: "Each fatbin has a cubin or PTX that can be read.",
    explanation:
      "LTO IR is readable only by NVIDIA's linker, so its kernels cannot be listed or counted. Nor can those of an image in an unknown compression. This is an error if nothing in the file can be read, and for a thin archive, an encrypted member or a cubin of an unknown version.",
  },
  {
    id: BINARY_RULES.noDeviceCode,
    severity: "error",
    summary: "A binary holds some device code.",
    explanation:
      "There was nothing to check, so the run does not count as a success. A CPU build of a library has no device code, and neither has one that compiles its kernels at run time.",
  },
  {
    id: BINARY_RULES.overLimit,
    severity: "error",
    summary: "A binary is within the limits on nesting, on size and on the count of its parts.",
    explanation:
      "Archives may be nested 4 deep. One image may have 1 GB, and a file may expand to 100 times its size plus 512 MB. It may have 500,000 members, fatbins and images. These are limits of ptx-header, far above real use.",
  },
];
