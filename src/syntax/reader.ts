import type { IToken } from "chevrotain";
import type { FunctionCstChildren, StatementCstNode } from "../../grammar/cst.js";
import { NEWEST_ISA } from "../../grammar/keywords.js";
import * as t from "../../grammar/tokens.js";
import { bySpan, error, isError, type Diagnostic } from "../text/diagnostic.js";
import { detach, forgetLastMatch, type SourceText } from "../text/source-text.js";
import type { Span } from "../text/span.js";
import type { Alias, PtxFunction, PtxModule, SourceModule, Variable } from "./ast.js";
import { readBanners } from "./banners.js";
import { byteErrors } from "./bytes.js";
import type { DirectiveOf } from "./directive.js";
import { lexModule, spanOf } from "./lex.js";
import { MAX_SYNTAX_ERRORS, MAX_HEADER_LENGTH, MAX_MODULE_LENGTH, OverLimit } from "./limits.js";
import { lowerVariables } from "./lower-variable.js";
import { lowerAlias, lowerHeader, lowerInteger, lowerPragma, spanOver } from "./lower.js";
import { Preamble } from "./preamble.js";
import { READER_RULES } from "./reader-rules.js";
import { RunParser } from "./run-parser.js";
import { startsStatement, runsOf } from "./runs.js";
import type { Mark } from "./scanner.js";
import { syntaxError, unclosedError } from "./syntax-error.js";
import { compareVersions } from "./version.js";

/** The text of one module, scanned but not yet parsed. */
export interface ModuleText {
  readonly text: SourceText;
  readonly marks: readonly Mark[];
  /** Whether `cuobjdump` banners are allowed here. ptxas does not know them. */
  readonly allowsBanners: boolean;
  /** Whether another module comes before it with no banner between them. */
  readonly joined: boolean;
  /** Why the text is not read at all. */
  readonly unreadable: Diagnostic | undefined;
}

/** The names in the result point into the text. Copy one with `detach` to keep it. */
export function readModule(input: ModuleText): SourceModule {
  return new ModuleReader(input).read();
}

/** Whether a module's ISA may have words and rules that are not known here. */
export function hasNewerIsa({ version }: { readonly version?: PtxModule["version"] }): boolean {
  return version !== undefined && compareVersions(version.isa, NEWEST_ISA) > 0;
}

class ModuleReader {
  private readonly preamble: Preamble;
  private readonly parser = RunParser.forModule();
  private readonly diagnostics: Diagnostic[] = [];
  private version: PtxModule["version"];
  private addressSize: PtxModule["addressSize"];
  private readonly targets: { name: string; span: Span }[] = [];
  private readonly functions: PtxFunction[] = [];
  private readonly variables: Variable[] = [];
  private readonly aliases: Alias[] = [];
  private readonly pragmas: DirectiveOf<"Pragma">[] = [];
  private readonly sections: string[] = [];
  private readonly sourceSections: Span[] = [];
  private readonly banners: Span[] = [];
  /** Set from a syntax error to the end of its body, or to the next certain start of a statement. */
  private recovering = false;

  constructor(private readonly input: ModuleText) {
    this.preamble = new Preamble(input.joined);
  }

  read(): SourceModule {
    const { text, marks, unreadable } = this.input;
    try {
      if (unreadable) this.report(unreadable);
      else this.readStatements();
    } catch (stop) {
      if (!(stop instanceof OverLimit)) throw stop;
      this.diagnostics.push(stop.diagnostic);
    }
    const { version, targets, addressSize, functions, variables, aliases, pragmas, sections } =
      this;
    const { cubins, ptxasOptions } = readBanners(text, this.banners);
    forgetLastMatch();
    return {
      ...(version && { version }),
      targets,
      ...(addressSize && { addressSize }),
      functions,
      variables,
      aliases,
      pragmas,
      sections,
      ...(this.banners.length > 0 && { dump: { cubins } }),
      diagnostics: this.diagnostics.sort(bySpan),
      text,
      marks,
      banners: this.banners,
      ptxasOptions,
      sourceSections: this.sourceSections,
    };
  }

  private readStatements(): void {
    const { text, marks } = this.input;
    if (text.length > MAX_MODULE_LENGTH) throw new OverLimit("module", 0);
    let pending: IToken[] = [];
    // A run is parsed when the next is known, so that an error at its end can say what comes there.
    for (const run of runsOf(lexModule(text, marks))) {
      this.readRun(pending, run[0]);
      pending = run;
    }
    this.readRun(pending, undefined);
    for (const mark of marks) this.report(unclosedError(mark));
    // A dump of a library with no PTX is complete with only the banners of its cubins.
    const cubinsOnly = this.banners.length > 0 && !marks.some(({ kind }) => kind === "ptx banner");
    const explained = this.preamble.isEmpty && (cubinsOnly || this.diagnostics.length > 0);
    if (!explained) this.report(this.preamble.missing(text));
    for (const diagnostic of byteErrors(text, this.banners)) this.report(diagnostic);
  }

  private readRun(run: IToken[], next: IToken | undefined): void {
    if (run.length === 0 || (this.recovering && !startsStatement(run))) return;
    const { statements, failure } = this.parser.parse(run);
    statements.forEach((statement, index) =>
      this.add(statement, index === 0 ? run[0]! : undefined),
    );
    this.recovering = failure !== undefined && run.at(-1)!.tokenType !== t.Block;
    if (!failure) return;
    // A preamble directive with an error is not also a missing one.
    if (statements.length === 0 && startsStatement(run)) this.report(this.preamble.follow(run[0]));
    if (failure.token.tokenType === t.UnknownWord) this.preamble.followMisspelled(failure.token);
    // An unclosed string and a non-ASCII character each have their own error.
    const { tokenType, image } = failure.token;
    if (tokenType === t.Unclosed || (tokenType === t.Stray && image > "\x7f")) return;
    this.reportUnknown(syntaxError(failure, run, next));
  }

  /**
   * `first` is the first token of a statement that starts its run, as each of the preamble does.
   */
  private add({ children }: StatementCstNode, first: IToken | undefined): void {
    if (children.Banner) return this.addBanner(children.Banner[0]!);
    const misplaced = this.preamble.follow(first);
    this.report(misplaced);

    if (children.function) this.addFunction(children.function[0]!.children);
    if (children.variable) {
      for (const variable of lowerVariables(children.variable[0]!, this.input.text)) {
        this.variables.push(variable);
      }
    }
    if (children.alias) this.aliases.push(lowerAlias(children.alias[0]!));
    if (children.pragma) this.pragmas.push(lowerPragma(children.pragma[0]!));
    if (children.section) {
      this.sections.push(detach(children.section[0]!.children.UnknownWord[0]!.image));
    }
    if (children.sourceSection) {
      this.sourceSections.push(spanOf(children.sourceSection[0]!.children.SourceSection[0]!));
    }
    if (children.Version) {
      const [major, minor] = children.Version[0]!.image.match(/\d+/g)!.map(Number);
      this.version ??= { isa: `${major}.${minor}`, span: spanOf(first!) };
    }
    if (children.addressSize) {
      const { AddressSize, Integer } = children.addressSize[0]!.children;
      this.addressSize ??= {
        bits: lowerInteger(Integer[0]!, this.diagnostics),
        span: spanOver(AddressSize, Integer),
      };
    }
    if (children.target && !(misplaced && this.targets.length > 0)) {
      for (const word of children.target[0]!.children.Identifier) {
        this.targets.push({ name: detach(word.image), span: spanOf(word) });
      }
    }
    if (children.Dwarf && this.version && compareVersions(this.version.isa, "2.0") >= 0) {
      this.report(
        error(
          READER_RULES.unexpectedToken.id,
          "`@@DWARF` lines are not allowed after PTX 1.5. Use `.section`.",
          spanOf(first!),
        ),
      );
    }
  }

  private addFunction({ header: nodes, Block }: FunctionCstChildren): void {
    const found: Diagnostic[] = [];
    const header = lowerHeader(nodes[0]!, found);
    const { start, end } = header.span!;
    if (end - start > MAX_HEADER_LENGTH) throw new OverLimit("header", start);
    if (
      found.length > 0 &&
      found.map((diagnostic) => this.reportUnknown(diagnostic)).some(isError)
    ) {
      return;
    }
    this.functions.push(Block ? { header, body: spanOf(Block[0]!) } : { header });
  }

  private addBanner(banner: IToken): void {
    if (!this.input.allowsBanners && this.banners.length === 0) {
      const message =
        "this is `cuobjdump` output, which ptxas does not read. Use `parseModules` for it.";
      this.report(error(READER_RULES.unexpectedToken.id, message, spanOf(banner)));
    }
    this.banners.push(spanOf(banner));
  }

  private report(diagnostic: Diagnostic | undefined): void {
    if (!diagnostic) return;
    if (this.diagnostics.length === MAX_SYNTAX_ERRORS) {
      throw new OverLimit("errors", diagnostic.span!.start);
    }
    this.diagnostics.push(diagnostic);
  }

  /** What the grammar does not know may be legal in a later ISA, and is only a warning there. */
  private reportUnknown(diagnostic: Diagnostic): Diagnostic {
    const soft =
      diagnostic.rule !== READER_RULES.integerOverflow.id && hasNewerIsa({ version: this.version });
    const reported: Diagnostic = soft ? { ...diagnostic, severity: "warning" } : diagnostic;
    this.report(reported);
    return reported;
  }
}
