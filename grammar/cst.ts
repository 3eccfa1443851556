// Generated from parser.ts by `npm run generate`.
import type { CstNode, IToken } from "chevrotain";

export interface StatementsCstNode extends CstNode {
  name: "statements";
  children: StatementsCstChildren;
}

export type StatementsCstChildren = {
  statement?: StatementCstNode[];
};

export interface StatementCstNode extends CstNode {
  name: "statement";
  children: StatementCstChildren;
}

export type StatementCstChildren = {
  function?: FunctionCstNode[];
  variable?: VariableCstNode[];
  Version?: IToken[];
  target?: TargetCstNode[];
  addressSize?: AddressSizeCstNode[];
  pragma?: PragmaCstNode[];
  alias?: AliasCstNode[];
  file?: FileCstNode[];
  section?: SectionCstNode[];
  sourceSection?: SourceSectionCstNode[];
  metadataSection?: MetadataSectionCstNode[];
  Dwarf?: IToken[];
  Banner?: IToken[];
};

export interface FunctionCstNode extends CstNode {
  name: "function";
  children: FunctionCstChildren;
}

export type FunctionCstChildren = {
  header: HeaderCstNode[];
  Block?: IToken[];
  Semicolon?: IToken[];
};

export interface HeaderCstNode extends CstNode {
  name: "header";
  children: HeaderCstChildren;
}

export type HeaderCstChildren = {
  FunctionPrefix?: IToken[];
  FunctionKind: IToken[];
  attribute?: AttributeCstNode[];
  returns?: ParameterListCstNode[];
  Identifier: IToken[];
  params?: ParameterListCstNode[];
  directive?: DirectiveCstNode[];
};

export interface ParameterListCstNode extends CstNode {
  name: "parameterList";
  children: ParameterListCstChildren;
}

export type ParameterListCstChildren = {
  LParen: IToken[];
  parameter?: ParameterCstNode[];
  Comma?: IToken[];
  RParen?: IToken[];
};

export interface ParameterCstNode extends CstNode {
  name: "parameter";
  children: ParameterCstChildren;
}

export type ParameterCstChildren = {
  Hidden?: IToken[];
  qualifier?: QualifierCstNode[];
  StateSpace?: IToken[];
  Vector?: IToken[];
  Type: IToken[];
  Ptr?: IToken[];
  Pointee?: IToken[];
  Align?: IToken[];
  pointeeAlign?: IToken[];
  ParameterName: IToken[];
  LBracket?: IToken[];
  length?: IToken[];
  RBracket?: IToken[];
};

export interface QualifierCstNode extends CstNode {
  name: "qualifier";
  children: QualifierCstChildren;
}

export type QualifierCstChildren = {
  Align?: IToken[];
  Integer?: IToken[];
  attribute?: AttributeCstNode[];
};

export interface AttributeCstNode extends CstNode {
  name: "attribute";
  children: AttributeCstChildren;
}

export type AttributeCstChildren = {
  Attribute: IToken[];
  LParen: IToken[];
  Managed?: IToken[];
  Unified?: IToken[];
  Integer?: IToken[];
  Comma?: IToken[];
  RParen: IToken[];
};

export interface DirectiveCstNode extends CstNode {
  name: "directive";
  children: DirectiveCstChildren;
}

export type DirectiveCstChildren = {
  keyword?: IToken[];
  dims?: DimsCstNode[];
  Integer?: IToken[];
  Operand?: IToken[];
  Comma?: IToken[];
  pragma?: PragmaCstNode[];
};

export interface DimsCstNode extends CstNode {
  name: "dims";
  children: DimsCstChildren;
}

export type DimsCstChildren = {
  Integer: IToken[];
  Comma?: IToken[];
};

export interface PragmaCstNode extends CstNode {
  name: "pragma";
  children: PragmaCstChildren;
}

export type PragmaCstChildren = {
  Pragma: IToken[];
  Quoted: IToken[];
  Comma?: IToken[];
  Semicolon: IToken[];
};

export interface TargetCstNode extends CstNode {
  name: "target";
  children: TargetCstChildren;
}

export type TargetCstChildren = {
  Target: IToken[];
  Identifier: IToken[];
  Comma?: IToken[];
};

export interface AddressSizeCstNode extends CstNode {
  name: "addressSize";
  children: AddressSizeCstChildren;
}

export type AddressSizeCstChildren = {
  AddressSize: IToken[];
  Integer: IToken[];
};

export interface AliasCstNode extends CstNode {
  name: "alias";
  children: AliasCstChildren;
}

export type AliasCstChildren = {
  Alias: IToken[];
  Identifier: IToken[];
  Comma: IToken[];
  Semicolon: IToken[];
};

export interface FileCstNode extends CstNode {
  name: "file";
  children: FileCstChildren;
}

export type FileCstChildren = {
  File: IToken[];
  Integer: IToken[];
  Quoted: IToken[];
  Comma?: IToken[];
  timestamp?: IToken[];
  size?: IToken[];
};

export interface SectionCstNode extends CstNode {
  name: "section";
  children: SectionCstChildren;
}

export type SectionCstChildren = {
  Section: IToken[];
  UnknownWord: IToken[];
  Block: IToken[];
};

export interface SourceSectionCstNode extends CstNode {
  name: "sourceSection";
  children: SourceSectionCstChildren;
}

export type SourceSectionCstChildren = {
  SourceSection: IToken[];
  Block: IToken[];
};

export interface MetadataSectionCstNode extends CstNode {
  name: "metadataSection";
  children: MetadataSectionCstChildren;
}

export type MetadataSectionCstChildren = {
  MetadataSection: IToken[];
  Block: IToken[];
};

export interface VariableCstNode extends CstNode {
  name: "variable";
  children: VariableCstChildren;
}

export type VariableCstChildren = {
  VariablePrefix?: IToken[];
  qualifier?: QualifierCstNode[];
  StateSpace: IToken[];
  Vector?: IToken[];
  Type: IToken[];
  declarator: DeclaratorCstNode[];
  Comma?: IToken[];
  Semicolon: IToken[];
};

export interface DeclaratorCstNode extends CstNode {
  name: "declarator";
  children: DeclaratorCstChildren;
}

export type DeclaratorCstChildren = {
  Identifier: IToken[];
  LAngle?: IToken[];
  count?: IToken[];
  RAngle?: IToken[];
  LBracket?: IToken[];
  length?: IToken[];
  RBracket?: IToken[];
  Equals?: IToken[];
  Block?: IToken[];
  Expression?: IToken[];
};

export interface BodyStatementCstNode extends CstNode {
  name: "bodyStatement";
  children: BodyStatementCstChildren;
}

export type BodyStatementCstChildren = {
  call?: CallCstNode[];
  labelled?: LabelledCstNode[];
  statement?: StatementCstNode[];
};

export interface CallCstNode extends CstNode {
  name: "call";
  children: CallCstChildren;
}

export type CallCstChildren = {
  Call: IToken[];
  Uni?: IToken[];
  results?: OperandListCstNode[];
  Comma?: IToken[];
  target: IToken[];
  args?: OperandListCstNode[];
  through?: IToken[];
  Semicolon: IToken[];
};

export interface OperandListCstNode extends CstNode {
  name: "operandList";
  children: OperandListCstChildren;
}

export type OperandListCstChildren = {
  LParen: IToken[];
  operand?: OperandCstNode[];
  Comma?: IToken[];
  RParen: IToken[];
};

export interface OperandCstNode extends CstNode {
  name: "operand";
  children: OperandCstChildren;
}

export type OperandCstChildren = {
  ParameterName?: IToken[];
  Constant?: IToken[];
};

export interface LabelledCstNode extends CstNode {
  name: "labelled";
  children: LabelledCstChildren;
}

export type LabelledCstChildren = {
  Identifier: IToken[];
  Colon: IToken[];
  callPrototype?: CallPrototypeCstNode[];
  callTargets?: CallTargetsCstNode[];
  Semicolon: IToken[];
};

export interface CallPrototypeCstNode extends CstNode {
  name: "callPrototype";
  children: CallPrototypeCstChildren;
}

export type CallPrototypeCstChildren = {
  CallPrototype: IToken[];
  returns?: ParameterListCstNode[];
  Underscore: IToken[];
  params?: ParameterListCstNode[];
  directive?: DirectiveCstNode[];
};

export interface CallTargetsCstNode extends CstNode {
  name: "callTargets";
  children: CallTargetsCstChildren;
}

export type CallTargetsCstChildren = {
  CallTargets: IToken[];
  Identifier: IToken[];
  Comma?: IToken[];
};
