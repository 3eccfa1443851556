import type { IToken } from "chevrotain";
import type { FunctionCstChildren, StatementCstNode } from "../../grammar/cst.js";
import { NEWEST_ISA } from "../../grammar/keywords.js";
import * as t from "../../grammar/tokens.js";
import { bySpan, error, isError, type Diagnostic } from "../text/diagnostic.js";
import { detach, keepText, type Rope } from "../text/rope.js";
import type { Position, Span } from "../text/span.js";
import type { Alias, PtxFunction, PtxModule, Variable } from "./ast.js";
import { byteFaults } from "./bytes.js";
import type { DirectiveOf } from "./directive.js";
import { lexModule, spanOf } from "./lex.js";
import { MAX_FAULTS, MAX_HEADER_LENGTH, MAX_MODULE_LENGTH, OverLimit } from "./limits.js";
import {
  lowerAlias,
  lowerHeader,
  lowerInteger,
  lowerPragma,
  lowerVariables,
  spanOver,
} from "./lower.js";
import { Preamble } from "./preamble.js";
import { RunParser } from "./run-parser.js";
import { beginsSurely, runsOf } from "./runs.js";
import type { Mark } from "./scanner.js";
import { syntaxFault, unclosedFault } from "./syntax-fault.js";
import { compareVersions } from "./version.js";

/** The text of one module, scanned but not yet parsed. */
export interface ModuleText {
  readonly text: Rope;
  readonly marks: readonly Mark[];
  readonly start: Position;
  /** Whether `cuobjdump` banners are expected here. ptxas does not know them. */
  readonly inContainer: boolean;
  /** Whether another module comes before it with no banner between them. */
  readonly joined: boolean;
  /** Why the text is not to be read at all. */
  readonly refusal: Diagnostic | undefined;
}

/** Names point into the text, and `source` is made from its pieces when it is first read. */
export function readModule(input: ModuleText): PtxModule {
  return new ModuleReader(input).read();
}

/** Whether a module's ISA may have words and rules that are not known here. */
export function isFromTheFuture({ version }: { readonly version?: PtxModule["version"] }): boolean {
  return version !== undefined && compareVersions(version.isa, NEWEST_ISA) > 0;
}

class ModuleReader {
  private readonly input: ModuleText;
  private readonly preamble: Preamble;
  private readonly parser = new RunParser();
  private readonly faults: Diagnostic[] = [];
  private version: PtxModule["version"];
  private addressSize: PtxModule["addressSize"];
  private readonly targets: { name: string; span: Span }[] = [];
  private readonly functions: PtxFunction[] = [];
  private readonly variables: Variable[] = [];
  private readonly aliases: Alias[] = [];
  private readonly pragmas: DirectiveOf<"Pragma">[] = [];
  private readonly sections: string[] = [];
  private readonly banners: string[] = [];
  /**
   * Set from a syntax fault to the end of its body or the next sure start of a statement: what is
   * between is its debris.
   */
  private recovering = false;

  constructor(input: ModuleText) {
    this.input = input;
    this.preamble = new Preamble(input.joined);
  }

  read(): PtxModule {
    const { text, start, refusal } = this.input;
    try {
      if (refusal) this.report(refusal);
      else this.readStatements();
    } catch (stop) {
      if (!(stop instanceof OverLimit)) throw stop;
      this.faults.push(stop.fault);
    }
    const { version, targets, addressSize, functions, variables, aliases, pragmas, sections } =
      this;
    const cubins = this.banners.flatMap(
      (banner) => /^Fatbin elf.*?^arch = (\w+)/ms.exec(banner)?.[1] ?? [],
    );
    let source: string | undefined;
    const module = {
      get source(): string {
        return (source ??= text.slice(0, MAX_MODULE_LENGTH));
      },
      start,
      ...(version && { version }),
      targets,
      ...(addressSize && { addressSize }),
      functions,
      variables,
      aliases,
      pragmas,
      sections,
      ...(this.banners.length > 0 && { dump: { cubins } }),
      diagnostics: this.faults.sort(bySpan),
    };
    // The engine holds on to the last text that any regular expression matched.
    /./.test(" ");
    return keepText(module, text);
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
    for (const mark of marks) this.report(unclosedFault(mark));
    // A dump of a library with no PTX is whole with only the banners of its cubins.
    const cubinsOnly = this.banners.length > 0 && !marks.some(({ kind }) => kind === "banner");
    const explained = this.preamble.isEmpty && (cubinsOnly || this.faults.length > 0);
    if (!explained) this.report(this.preamble.lacks(text));
    for (const fault of byteFaults(text)) this.report(fault);
  }

  private readRun(run: IToken[], next: IToken | undefined): void {
    if (run.length === 0 || (this.recovering && !beginsSurely(run))) return;
    const { statements, failure } = this.parser.parse(run);
    statements.forEach((statement, index) =>
      this.add(statement, index === 0 ? run[0]! : undefined),
    );
    this.recovering = failure !== undefined && run.at(-1)!.tokenType !== t.Block;
    if (!failure) return;
    // A preamble directive with a fault is not also a missing one.
    if (statements.length === 0 && beginsSurely(run)) this.report(this.preamble.follow(run[0]));
    if (failure.token.tokenType === t.UnknownWord) this.preamble.followMisspelt(failure.token);
    // An unclosed string and a non-ASCII character each have a fault of their own.
    const { tokenType, image } = failure.token;
    if (tokenType === t.Unclosed || (tokenType === t.Stray && image > "\x7f")) return;
    this.reportUnknown(syntaxFault(failure, run, next));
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
      for (const variable of lowerVariables(children.variable[0]!)) this.variables.push(variable);
    }
    if (children.alias) this.aliases.push(lowerAlias(children.alias[0]!));
    if (children.pragma) this.pragmas.push(lowerPragma(children.pragma[0]!));
    if (children.section) {
      this.sections.push(detach(children.section[0]!.children.UnknownWord[0]!.image));
    }
    if (children.Version) {
      const [major, minor] = children.Version[0]!.image.match(/\d+/g)!.map(Number);
      this.version ??= { isa: `${major}.${minor}`, span: spanOf(first!) };
    }
    if (children.addressSize) {
      const { AddressSize, Integer } = children.addressSize[0]!.children;
      this.addressSize ??= {
        bits: lowerInteger(Integer[0]!, this.faults),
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
          "syntax/unexpected-token",
          "`@@DWARF` lines ended with PTX 1.5. Use `.section`.",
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
    if (found.length > 0 && found.map((fault) => this.reportUnknown(fault)).some(isError)) return;
    this.functions.push(Block ? { header, body: spanOf(Block[0]!) } : { header });
  }

  private addBanner(banner: IToken): void {
    if (!this.input.inContainer && this.banners.length === 0) {
      const message =
        "this is `cuobjdump` output, which ptxas does not read. Use `parseModules` for it.";
      this.report(error("syntax/unexpected-token", message, spanOf(banner)));
    }
    this.banners.push(banner.image);
  }

  private report(fault: Diagnostic | undefined): void {
    if (!fault) return;
    if (this.faults.length === MAX_FAULTS) throw new OverLimit("faults", fault.span!.start);
    this.faults.push(fault);
  }

  /** What the grammar does not know may be legal in a later ISA, and is only a warning there. */
  private reportUnknown(fault: Diagnostic): Diagnostic {
    const soft =
      fault.rule !== "syntax/integer-overflow" && isFromTheFuture({ version: this.version });
    const reported: Diagnostic = soft ? { ...fault, severity: "warning" } : fault;
    this.report(reported);
    return reported;
  }
}
