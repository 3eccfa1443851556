import type { IRecognitionException, IToken } from "chevrotain";
import type { StatementCstNode } from "../../grammar/cst.js";
import { PtxParser } from "../../grammar/parser.js";

/** Constructing a parser analyses the grammar, so there is one. */
export const parser = new PtxParser(false);

export interface ParsedRun {
  /** Those read whole, before the failure if there is one. */
  readonly statements: readonly StatementCstNode[];
  readonly failure: IRecognitionException | undefined;
}

/** How many tokens of one module are kept in trees, at about 300 bytes each. */
const MAX_KEPT = 50_000;

/**
 * Parses the runs of one module. The grammar decides by the types of tokens and never their text,
 * so runs with the same types have the same tree; and most kernels of a library, being instances of
 * a few templates, repeat another's types. Such a run is written into the leaves of the first one's
 * tree, so a tree is good only until the next run is parsed.
 */
export class RunParser {
  private readonly byTypes = new Map<string, { leaves: IToken[]; parsed: ParsedRun }>();
  private kept = 0;

  parse(run: IToken[]): ParsedRun {
    if (run.length > MAX_KEPT) return parseRun(run);
    const types = String.fromCharCode(...run.map(({ tokenTypeIdx }) => tokenTypeIdx));
    const known = this.byTypes.get(types);
    if (known) {
      overwrite(known.leaves, run);
      return known.parsed;
    }
    const parsed = parseRun(run);
    if (!parsed.failure && (this.kept += run.length) <= MAX_KEPT) {
      this.byTypes.set(types, { leaves: run, parsed });
    }
    return parsed;
  }
}

function parseRun(run: IToken[]): ParsedRun {
  parser.input = run;
  parser.statements();
  const parsed = { statements: parser.finished as StatementCstNode[], failure: parser.errors[0] };
  // The tokens point into the text, which must be free to go with its module.
  parser.input = [];
  return parsed;
}

function overwrite(leaves: readonly IToken[], tokens: readonly IToken[]): void {
  for (let at = 0; at < tokens.length; at++) {
    const leaf = leaves[at]!;
    const { image, startOffset, endOffset } = tokens[at]!;
    leaf.image = image;
    leaf.startOffset = startOffset;
    if (endOffset !== undefined) leaf.endOffset = endOffset;
  }
}
