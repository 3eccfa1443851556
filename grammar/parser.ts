import {
  CstParser,
  EMPTY_ALT,
  EOF,
  tokenLabel,
  tokenMatcher,
  type CstNode,
  type IParserErrorMessageProvider,
  type IToken,
  type TokenType,
} from "chevrotain";
import * as t from "./tokens.js";

/** An error's message is only what was expected; src/syntax/syntax-error.ts writes the rest. */
const EXPECTATIONS: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => tokenLabel(expected),
  buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription ?? "",
  buildEarlyExitMessage: ({ customUserDescription }) => customUserDescription ?? "",
  buildNotAllInputParsedMessage: ({ ruleName }) =>
    ruleName === "statements" ? "a function, a variable or a module directive" : "nothing more",
};

/**
 * The grammar of PTX modules, and of the calls in their bodies. It is tolerant: a header that is well formed but illegal parses,
 * so that a lint rule can say what is wrong with it.
 */
export class PtxParser extends CstParser {
  /**
   * The statements read whole. Unlike the result of `statements`, they survive an error in a later one.
   */
  finished: CstNode[] = [];
  /** A body that `bodyFollows` has already found, so that many pragmas cost one search. */
  private knownBody: IToken | undefined;

  constructor(validate: boolean) {
    super(t.TOKENS, {
      maxLookahead: 1,
      errorMessageProvider: EXPECTATIONS,
      skipValidations: !validate,
    });
    this.performSelfAnalysis();
  }

  override reset(): void {
    super.reset();
    this.finished = [];
    this.knownBody = undefined;
  }

  readonly statements = this.RULE("statements", () => {
    this.MANY(() => {
      const statement = this.SUBRULE(this.statement);
      this.ACTION(() => this.finished.push(statement));
    });
  });

  private readonly statement = this.RULE("statement", () => {
    this.OR([
      {
        GATE: () => this.functionFollows(),
        IGNORE_AMBIGUITIES: true,
        ALT: () => this.SUBRULE(this.function),
      },
      { ALT: () => this.SUBRULE(this.variable) },
      { ALT: () => this.CONSUME(t.Version) },
      { ALT: () => this.SUBRULE(this.target) },
      { ALT: () => this.SUBRULE(this.addressSize) },
      { ALT: () => this.SUBRULE(this.pragma) },
      { ALT: () => this.SUBRULE(this.alias) },
      { ALT: () => this.SUBRULE(this.file) },
      { ALT: () => this.SUBRULE(this.section) },
      { ALT: () => this.SUBRULE(this.sourceSection) },
      { ALT: () => this.SUBRULE(this.metadataSection) },
      { ALT: () => this.CONSUME(t.Dwarf) },
      { ALT: () => this.CONSUME(t.Banner) },
    ]);
  });

  readonly function = this.RULE("function", () => {
    const isFunc = this.ACTION(() => this.afterPrefix().tokenType === t.Func);
    this.SUBRULE(this.header, { ARGS: [isFunc] });
    this.OR({
      ERR_MSG: "a directive, a body or `;`",
      DEF: [
        { ALT: () => this.CONSUME(t.Block) },
        { GATE: () => !this.sees(2, t.Block, t.Directive), ALT: () => this.CONSUME(t.Semicolon) },
        // A `.func` prototype may leave out its `;`.
        {
          GATE: () => isFunc && this.sees(1, EOF, t.StatementStart, t.VariableStart, t.Pragma),
          ALT: EMPTY_ALT(),
        },
      ],
    });
  });

  private readonly header = this.RULE("header", (isFunc?: boolean) => {
    this.MANY(() => this.CONSUME(t.FunctionPrefix));
    this.CONSUME(t.FunctionKind);
    this.OPTION(() => this.SUBRULE(this.attribute));
    this.OPTION2(() => this.SUBRULE(this.parameterList, { LABEL: "returns" }));
    this.CONSUME(t.Identifier, { ERR_MSG: "a function name" });
    this.OPTION3(() => this.SUBRULE2(this.parameterList, { LABEL: "params" }));
    this.MANY2({
      // After a `.func` prototype, a pragma is the module's.
      GATE: () => !isFunc || !this.sees(1, t.Pragma) || this.bodyFollows(),
      DEF: () => this.SUBRULE(this.directive),
    });
  });

  private readonly parameterList = this.RULE("parameterList", () => {
    this.CONSUME(t.LParen);
    this.OR({
      ERR_MSG: "a parameter or `)`",
      DEF: [
        {
          ALT: () => {
            this.AT_LEAST_ONE_SEP({ SEP: t.Comma, DEF: () => this.SUBRULE(this.parameter) });
            this.CONSUME(t.RParen, { ERR_MSG: "`,` or `)`" });
          },
        },
        { ALT: () => this.CONSUME2(t.RParen) },
      ],
    });
  });

  // Nine tenths of all tokens pass through here, and each subrule would cost a node of the CST.
  private readonly parameter = this.RULE("parameter", () => {
    this.OPTION(() => this.CONSUME(t.Hidden));
    this.MANY(() => this.SUBRULE(this.qualifier));
    this.OPTION2(() => {
      this.CONSUME(t.StateSpace);
      this.MANY2(() => this.SUBRULE2(this.qualifier));
    });
    this.OPTION3(() => this.CONSUME(t.Vector));
    this.CONSUME(t.Type, { ERR_MSG: "a parameter type" });
    this.OPTION4(() => {
      this.CONSUME(t.Ptr);
      this.OPTION5(() => this.CONSUME(t.Pointee));
    });
    this.OPTION6(() => {
      this.CONSUME(t.Align);
      this.CONSUME(t.Integer, { LABEL: "pointeeAlign" });
    });
    this.CONSUME(t.ParameterName);
    this.OPTION7(() => this.length());
  });

  private readonly qualifier = this.RULE("qualifier", () => {
    this.OR([
      {
        ALT: () => {
          this.CONSUME(t.Align);
          this.CONSUME(t.Integer);
        },
      },
      { ALT: () => this.SUBRULE(this.attribute) },
    ]);
  });

  private readonly attribute = this.RULE("attribute", () => {
    this.CONSUME(t.Attribute);
    this.CONSUME(t.LParen);
    this.OR({
      ERR_MSG: "`.unified` or `.managed`",
      DEF: [
        { ALT: () => this.CONSUME(t.Managed) },
        {
          ALT: () => {
            this.CONSUME(t.Unified);
            this.CONSUME2(t.LParen);
            this.CONSUME(t.Integer);
            this.CONSUME(t.Comma);
            this.CONSUME2(t.Integer);
            this.CONSUME(t.RParen);
          },
        },
      ],
    });
    this.CONSUME2(t.RParen);
  });

  readonly directive = this.RULE("directive", () => {
    const keyword = { LABEL: "keyword" };
    this.OR({
      ERR_MSG: "a directive",
      DEF: [
        {
          ALT: () => {
            this.CONSUME(t.DimsDirective, keyword);
            this.SUBRULE(this.dims);
          },
        },
        {
          ALT: () => {
            this.CONSUME(t.ValueDirective, keyword);
            this.CONSUME(t.Integer);
          },
        },
        { ALT: () => this.CONSUME(t.FlagDirective, keyword) },
        {
          ALT: () => {
            this.CONSUME(t.ExplicitCluster, keyword);
            this.OPTION(() => this.SUBRULE2(this.dims));
          },
        },
        {
          ALT: () => {
            this.CONSUME(t.Language, keyword);
            this.AT_LEAST_ONE_SEP({
              SEP: t.Comma,
              ERR_MSG: "a language's name or number",
              DEF: () => this.CONSUME(t.Operand),
            });
          },
        },
        { ALT: () => this.SUBRULE(this.pragma) },
        // Parsed, so that a directive from a later ISA does not hide its kernel.
        {
          ALT: () => {
            this.CONSUME(t.UnknownWord, keyword);
            this.MANY_SEP({ SEP: t.Comma, DEF: () => this.CONSUME2(t.Operand) });
          },
        },
      ],
    });
  });

  private readonly dims = this.RULE("dims", () => {
    this.CONSUME(t.Integer);
    this.OPTION(() => {
      this.CONSUME(t.Comma);
      this.CONSUME2(t.Integer);
      this.OPTION2(() => {
        this.CONSUME2(t.Comma);
        this.CONSUME3(t.Integer);
      });
    });
  });

  private readonly pragma = this.RULE("pragma", () => {
    this.CONSUME(t.Pragma);
    this.AT_LEAST_ONE_SEP({
      SEP: t.Comma,
      ERR_MSG: tokenLabel(t.Quoted),
      DEF: () => this.CONSUME(t.Quoted),
    });
    this.CONSUME(t.Semicolon);
  });

  private readonly target = this.RULE("target", () => {
    this.CONSUME(t.Target);
    this.AT_LEAST_ONE_SEP({
      SEP: t.Comma,
      ERR_MSG: "an architecture such as `sm_80`",
      DEF: () => this.CONSUME(t.Identifier),
    });
  });

  private readonly addressSize = this.RULE("addressSize", () => {
    this.CONSUME(t.AddressSize);
    this.CONSUME(t.Integer);
  });

  private readonly alias = this.RULE("alias", () => {
    this.CONSUME(t.Alias);
    this.CONSUME(t.Identifier);
    this.CONSUME(t.Comma);
    this.CONSUME2(t.Identifier);
    this.CONSUME(t.Semicolon);
  });

  private readonly file = this.RULE("file", () => {
    this.CONSUME(t.File);
    this.CONSUME(t.Integer);
    this.CONSUME(t.Quoted);
    this.OPTION(() => {
      this.CONSUME(t.Comma);
      this.CONSUME2(t.Integer, { LABEL: "timestamp" });
      this.OPTION2(() => {
        this.CONSUME2(t.Comma);
        this.CONSUME3(t.Integer, { LABEL: "size" });
      });
    });
  });

  private readonly section = this.RULE("section", () => {
    this.CONSUME(t.Section);
    this.CONSUME(t.UnknownWord, { ERR_MSG: "a section name such as `.debug_info`" });
    this.CONSUME(t.Block);
  });

  private readonly sourceSection = this.RULE("sourceSection", () => {
    this.CONSUME(t.SourceSection);
    this.CONSUME(t.Block);
  });

  private readonly metadataSection = this.RULE("metadataSection", () => {
    this.CONSUME(t.MetadataSection);
    this.CONSUME(t.Block);
  });

  readonly variable = this.RULE("variable", () => {
    this.OPTION(() => this.CONSUME(t.VariablePrefix));
    this.MANY(() => this.SUBRULE(this.qualifier));
    this.CONSUME(t.StateSpace, { ERR_MSG: "a function or a variable" });
    this.MANY2(() => this.SUBRULE2(this.qualifier));
    this.OPTION2(() => this.CONSUME(t.Vector));
    this.CONSUME(t.Type);
    this.AT_LEAST_ONE_SEP({
      SEP: t.Comma,
      ERR_MSG: "a variable name",
      DEF: () => this.SUBRULE(this.declarator),
    });
    this.CONSUME(t.Semicolon);
  });

  private readonly declarator = this.RULE("declarator", () => {
    this.CONSUME(t.Identifier);
    this.OPTION(() => {
      this.CONSUME(t.LAngle);
      this.CONSUME(t.Integer, { LABEL: "count" });
      this.CONSUME(t.RAngle);
    });
    this.MANY(() => this.length());
    this.OPTION2(() => {
      this.CONSUME(t.Equals);
      this.OR({
        ERR_MSG: "an initialiser",
        DEF: [
          { ALT: () => this.CONSUME(t.Block) },
          { ALT: () => this.AT_LEAST_ONE(() => this.CONSUME(t.Expression)) },
        ],
      });
    });
  });

  /** What a call depends on in a body. No other statement of a body comes here. */
  readonly bodyStatement = this.RULE("bodyStatement", () => {
    this.OR([
      { ALT: () => this.SUBRULE(this.call) },
      { ALT: () => this.SUBRULE(this.labelled) },
      { ALT: () => this.SUBRULE(this.statement) },
    ]);
  });

  private readonly call = this.RULE("call", () => {
    this.CONSUME(t.Call);
    this.MANY(() => this.CONSUME(t.Uni));
    this.OPTION(() => {
      this.SUBRULE(this.operandList, { LABEL: "results" });
      this.CONSUME(t.Comma);
    });
    this.CONSUME(t.Identifier, { LABEL: "target", ERR_MSG: "a function or a register" });
    this.OPTION2({
      GATE: () => this.sees(2, t.LParen),
      DEF: () => {
        this.CONSUME2(t.Comma);
        this.SUBRULE2(this.operandList, { LABEL: "args" });
      },
    });
    this.OPTION3(() => {
      this.CONSUME3(t.Comma);
      this.CONSUME2(t.Identifier, { LABEL: "through", ERR_MSG: "`(` or a prototype's label" });
    });
    this.CONSUME(t.Semicolon, { ERR_MSG: "`,` or `;`" });
  });

  private readonly operandList = this.RULE("operandList", () => {
    this.CONSUME(t.LParen);
    this.OPTION({
      GATE: () => !this.sees(1, t.RParen),
      DEF: () => this.AT_LEAST_ONE_SEP({ SEP: t.Comma, DEF: () => this.SUBRULE(this.operand) }),
    });
    this.CONSUME(t.RParen, { ERR_MSG: "`,` or `)`" });
  });

  private readonly operand = this.RULE("operand", () => {
    // Parentheses are counted, since a rule for them would recurse as deep as the text does.
    let depth = 0;
    this.OR({
      ERR_MSG: "a variable or a constant",
      DEF: [
        { ALT: () => this.CONSUME(t.ParameterName) },
        {
          ALT: () =>
            this.AT_LEAST_ONE({
              ERR_MSG: "a variable or a constant",
              GATE: () => depth > 0 || !this.sees(1, t.RParen),
              DEF: () => {
                const { tokenType } = this.CONSUME(t.Constant);
                depth += Number(tokenType === t.LParen) - Number(tokenType === t.RParen);
              },
            }),
        },
      ],
    });
  });

  private readonly labelled = this.RULE("labelled", () => {
    this.CONSUME(t.Identifier);
    this.CONSUME(t.Colon);
    this.OR([
      { ALT: () => this.SUBRULE(this.callPrototype) },
      { ALT: () => this.SUBRULE(this.callTargets) },
    ]);
    this.CONSUME(t.Semicolon);
  });

  private readonly callPrototype = this.RULE("callPrototype", () => {
    this.CONSUME(t.CallPrototype);
    this.OPTION(() => this.SUBRULE(this.parameterList, { LABEL: "returns" }));
    this.CONSUME(t.Underscore);
    this.OPTION2(() => this.SUBRULE2(this.parameterList, { LABEL: "params" }));
    this.MANY(() => this.SUBRULE(this.directive));
  });

  private readonly callTargets = this.RULE("callTargets", () => {
    this.CONSUME(t.CallTargets);
    this.AT_LEAST_ONE_SEP({
      SEP: t.Comma,
      ERR_MSG: "a function name",
      DEF: () => this.CONSUME(t.Identifier),
    });
  });

  /** Not a rule, so that it costs no node. Its numbers must be free in each rule that calls it. */
  private length(): void {
    this.CONSUME(t.LBracket);
    this.OPTION8(() => this.CONSUME2(t.Integer, { LABEL: "length" }));
    this.CONSUME(t.RBracket);
  }

  private sees(distance: number, ...types: TokenType[]): boolean {
    const token = this.LA(distance);
    return types.some((type) => tokenMatcher(token, type));
  }

  private afterPrefix(): IToken {
    let distance = 1;
    while (this.sees(distance, t.FunctionPrefix)) distance++;
    return this.LA(distance);
  }

  /** Variables share the linkage words, so only what follows them tells the two apart. */
  private functionFollows(): boolean {
    return tokenMatcher(this.afterPrefix(), t.FunctionKind) || !this.sees(1, t.VariableStart);
  }

  /** Whether there are only directives between here and a body. */
  private bodyFollows(): boolean {
    if (this.knownBody && this.knownBody.startOffset >= this.LA(1).startOffset) return true;
    let distance = 1;
    while (this.sees(distance, t.Pragma, t.Directive, t.Operand, t.Comma, t.Semicolon)) distance++;
    if (this.sees(distance, t.Block)) this.knownBody = this.LA(distance);
    return this.sees(distance, t.Block);
  }
}
