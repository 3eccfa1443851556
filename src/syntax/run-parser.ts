import type { CstNode, IRecognitionException, IToken } from "chevrotain";
import type { BodyStatementCstNode, StatementCstNode } from "../../grammar/cst.js";
import { PtxParser } from "../../grammar/parser.js";

/** Constructing a parser analyses the grammar, so there is one. */
export const parser = new PtxParser(false);

export interface ParsedRun<Node> {
  /** Those read whole, before the failure if there is one. */
  readonly statements: readonly Node[];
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
export class RunParser<Node extends CstNode> {
  private readonly rule: () => readonly Node[];
  private readonly byTypes = new Map<string, { leaves: IToken[]; parsed: ParsedRun<Node> }>();
  private kept = 0;

  private constructor(rule: () => readonly Node[]) {
    this.rule = rule;
  }

  /** A run is any number of a module's statements. */
  static forModule(): RunParser<StatementCstNode> {
    return new RunParser(() => {
      parser.statements();
      return parser.finished as StatementCstNode[];
    });
  }

  /** A run is one statement of a body. */
  static forBodies(): RunParser<BodyStatementCstNode> {
    return new RunParser(() => {
      const statement = parser.bodyStatement() as BodyStatementCstNode;
      return parser.errors.length > 0 ? [] : [statement];
    });
  }

  parse(run: IToken[]): ParsedRun<Node> {
    if (run.length > MAX_KEPT) return this.parseAnew(run);
    const types = String.fromCharCode(...run.map(({ tokenTypeIdx }) => tokenTypeIdx));
    const known = this.byTypes.get(types);
    if (known) {
      overwrite(known.leaves, run);
      return known.parsed;
    }
    const parsed = this.parseAnew(run);
    if (!parsed.failure && (this.kept += run.length) <= MAX_KEPT) {
      this.byTypes.set(types, { leaves: run, parsed });
    }
    return parsed;
  }

  private parseAnew(run: IToken[]): ParsedRun<Node> {
    parser.input = run;
    const parsed = { statements: this.rule(), failure: parser.errors[0] };
    // The tokens point into the text, which must be free to go with its module.
    parser.input = [];
    return parsed;
  }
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
