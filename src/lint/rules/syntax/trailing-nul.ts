import { hasNulInLineComment } from "../../../syntax/bytes.js";
import { READER_RULES } from "../../../syntax/reader-rules.js";
import { byToolkit, fixedByRemoval, readerDiagnostics } from "../../checks.js";
import { inModule, type Rule } from "../../rule.js";

export const trailingNul: Rule = {
  id: READER_RULES.trailingNul.id,
  severity: "error",
  summary: "The file does not end in a NUL byte.",
  explanation:
    "The size that NVRTC gives for its PTX counts the terminator of the C string, so a file written with that size ends in one. ptxas refuses it from CUDA 13.0, and in every release if it ends a `//` comment. `lint --fix` removes it.",
  invalid: inModule(".entry k() {}\0"),
  valid: inModule(".entry k() {}"),
  check(context) {
    const findings = readerDiagnostics(context, trailingNul).map(
      fixedByRemoval("Remove the NUL byte"),
    );
    const alwaysRefused =
      findings.length > 0 && hasNulInLineComment(context.module.text.toString());
    return alwaysRefused ? findings : byToolkit(context, "a trailing NUL", findings);
  },
};
