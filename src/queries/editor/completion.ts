import { DIRECTIVES, POINTEE_SPACES, TYPE_BYTES } from "../../../grammar/keywords.js";
import { functionAt } from "../../analysis/module/mentions.js";
import { lintModule } from "../../lint/engine.js";
import { DEFAULT_SETTINGS } from "../../lint/settings.js";
import type { FunctionHeader, SourceModule } from "../../syntax/ast.js";
import { SUFFIX_KINDS } from "../../syntax/directive.js";
import { readAsOneModule } from "../../syntax/read-modules.js";
import { isParseError } from "../../syntax/reader-rules.js";
import { compareVersions } from "../../syntax/version.js";
import { ARCHITECTURES } from "../../targets/architectures.js";
import { DIRECTIVE_MEANINGS, STATEMENT_MEANINGS } from "../../targets/meanings.js";
import { ISAS } from "../../targets/toolkits.js";
import type { Diagnostic } from "../../text/diagnostic.js";
import { type Cursor, textAfter, textBefore } from "./document.js";
import { wordInfo } from "./hover.js";

export interface Completion {
  readonly word: string;
  /** For a function. */
  readonly header?: FunctionHeader;
}

/** Only what is legal at the cursor. The text decides where that is, since a half-written header has no tree. */
export function completionsAt(cursor: Cursor): Completion[] {
  const { module } = cursor.part;
  const before = textBefore(cursor);
  if (/\bcall(?:\.uni)?\s*(?:\([^()]*\)\s*,\s*|\s)$/.test(before.slice(-1000))) {
    const declared = module.functions.filter(
      ({ header }) => header.kind === "func" && header.span!.start < cursor.offset,
    );
    return [
      ...new Map(
        declared.map(({ header }) => [header.name, { word: header.name, header }]),
      ).values(),
    ];
  }
  const body = functionAt(module, cursor.offset)?.body;
  if (body && body.start < cursor.offset && cursor.offset < body.end) return [];
  return wordsAt(module, before, textAfter(cursor)).map((word) => ({ word }));
}

function wordsAt(module: SourceModule, before: string, after: string): string[] {
  const isa = module.version?.isa;
  const hasIsa = (since = "1.0"): boolean => compareVersions(since, isa ?? since) <= 0;
  const last = before.slice(-100);
  if (/\.version\s+\d*$/.test(last)) return ISAS.map(([each]) => each).reverse();
  if (/\.target\s+$/.test(last)) {
    return [...ARCHITECTURES].flatMap(([name, { firstIsa }]) =>
      name.startsWith("sm_") && hasIsa(firstIsa) ? name : [],
    );
  }
  const header =
    /(?:\.extern\s+)?\.(?:entry|func)\b(?:(?!\.(?:entry|func)\b)(?:"\s*;|[^;{}]))*$/.exec(
      before,
    )?.[0];
  if (header !== undefined) return inHeader(module, header, after);
  const present = {
    ".version": module.version,
    ".target": module.targets[0],
    ".address_size": module.addressSize,
  };
  const next = Object.entries(present)
    .slice(0, 2)
    .find(([, node]) => !node)?.[0];
  if (next) return [next];
  const hasLinkage = /\.(?:visible|extern|weak)\s+$/.test(last);
  const isLate = module.functions.length + module.variables.length > 0 && /[;}]/.test(before);
  return Object.keys(STATEMENT_MEANINGS).filter((word) => {
    if (hasLinkage) return /^\.(?:entry|func|global|const|shared)$/.test(word);
    const isTaken = word in present && (isLate || !!present[word as keyof typeof present]);
    return !isTaken && hasIsa(wordInfo(word)?.gate?.isa);
  });
}

/** Each word is tried in a module of its own, so that the rules of `lint` decide. */
function inHeader(module: SourceModule, header: string, after: string): string[] {
  const preamble = `.version ${module.version?.isa ?? ISAS.at(-1)![0]}\n.target ${module.targets.map(({ name }) => name).join() || "sm_90"}\n`;
  const [, rest = "", end] =
    /^((?:(?!\.(?:entry|func|visible|extern|weak)\b)(?:"\s*;|[^;{}]))*)(;?)/.exec(after)!;
  const ending = end || header.startsWith(".extern") ? ";" : "{}";
  const errorsIn = (text: string): Diagnostic[] =>
    lintModule(readAsOneModule(`${preamble}${text}\n${ending}`), DEFAULT_SETTINGS).filter(
      ({ severity, rule }) =>
        (severity === "error" && !rule.startsWith("launch/")) ||
        rule === "header/repeated-directive",
    );
  const legal = (
    trials: readonly (readonly [word: string, text: string])[],
    known: readonly Diagnostic[] = [],
  ): string[] =>
    trials.flatMap(([word, text]) => (errorsIn(text).length <= known.length ? word : []));

  const kind = header.includes(".entry") ? ".entry" : ".func";
  const param = /[(,]([^(),]*)$/.exec(header)?.[1];
  if (header.split("(").length > header.split(")").length) {
    return legal(
      parameterTrials(param!.trim()).map(([word, text]) => [word, `${kind} f(${text} a)`]),
    );
  }
  // The name comes first.
  if (
    !/(?:^|[\s)])[A-Za-z_$%][\w$]*\s*(?:\([^()]*\)[^()]*|\s[^()]*)$/.test(
      header.replace(/^.*?\.(?:entry|func)\s*(?:\([^()]*\))?/s, " "),
    )
  ) {
    return [];
  }
  const around = [
    [header, rest],
    [header, ""],
    [`${kind} f()`, ""],
  ].find((texts) => !errorsIn(texts.join(" ")).some(isParseError)) ?? [`${kind} f()`, ""];
  const trials = SUFFIX_KINDS.map((each) => {
    const { keyword } = DIRECTIVES[each];
    return [keyword, around.join(` ${keyword} ${DIRECTIVE_MEANINGS[each].example} `)] as const;
  });
  return legal(trials, errorsIn(around.join(" ")));
}

/** Each word that may follow in a parameter, with a whole parameter that has it. */
function parameterTrials(typed: string): (readonly [word: string, text: string])[] {
  const types = Object.keys(TYPE_BYTES).map((type) => `.${type}`);
  const withEach = (words: readonly string[], then: string): (readonly [string, string])[] =>
    words.map((word) => [word, `${typed} ${word} ${word === ".align" ? "8" : ""} ${then}`]);
  if (typed === "") return withEach([".param", ".reg"], ".b32");
  if (!typed.split(/\s+/).some((word) => types.includes(word))) {
    return [
      ...withEach(types, ""),
      ...withEach(typed.includes(".align") ? [] : [".align"], ".b32"),
    ];
  }
  return withEach(
    typed.includes(".ptr") ? [...POINTEE_SPACES.map((space) => `.${space}`), ".align"] : [".ptr"],
    "",
  );
}
