import { inModule, type Rule } from "../../rule.js";

export const returnValues: Rule = {
  id: "param/return-values",
  severity: "error",
  summary: "A kernel returns nothing, and several return values are all `.reg`.",
  explanation:
    "Even then ptxas warns, because the ABI has one return value, and with `-c` it refuses. Return a struct as one `.param` array.",
  invalid: inModule(".func (.param .b32 a, .param .b32 b) f() {}"),
  valid: inModule(".func (.param .align 4 .b8 r[8]) f() {}"),
  *check({ headers, separate }) {
    for (const { kind, name, returns = [] } of headers) {
      const [first, second] = returns;
      const inMemory = returns.find(({ space }) => space === "param");
      if (first && kind === "entry") {
        yield {
          span: first.span,
          message: "a kernel has no return value. Store the result through a pointer.",
        };
      } else if (second && inMemory) {
        yield {
          span: inMemory.span,
          message: `${returns.length} return values must all be \`.reg\`. Return one \`.param\` array instead.`,
        };
      } else if (second && name !== "_") {
        const message = `${returns.length} return values turn off the ABI, which \`ptxas -c\` refuses. Return one \`.param\` array instead.`;
        yield { span: second.span, message, severity: separate ? "error" : "warning" };
      }
    }
  },
};
