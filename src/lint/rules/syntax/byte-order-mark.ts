import { READER_RULES } from "../../../syntax/reader-rules.js";
import { fixedByRemoval, readerDiagnostics } from "../../checks.js";
import { inModule, type Rule } from "../../rule.js";

export const byteOrderMark: Rule = {
  id: READER_RULES.byteOrderMark.id,
  severity: "error",
  summary: "The file has no byte order mark.",
  explanation:
    "Some Windows editors and shells start a UTF-8 file with one, and ptxas refuses it. `lint --fix` removes it.",
  invalid: `\uFEFF${inModule(".entry k() {}")}`,
  valid: inModule(".entry k() {}"),
  check: (context) =>
    readerDiagnostics(context, byteOrderMark).map(fixedByRemoval("Remove the byte order mark")),
};
