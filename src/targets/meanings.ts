import type { DIRECTIVES } from "../../grammar/keywords.js";

// What the words of a header mean, in a sentence each. Source: PTX ISA, "Directives".

/** With operands that ptxas takes. */
export const DIRECTIVE_MEANINGS: Readonly<
  Record<keyof typeof DIRECTIVES, { readonly meaning: string; readonly example: string }>
> = {
  MaxNTid: {
    example: "256",
    meaning:
      "A block has at most this many threads: the product of the numbers. That also limits a thread's registers.",
  },
  ReqNTid: {
    example: "256",
    meaning: "A block has exactly this shape. A launch with another fails.",
  },
  MinNCtaPerSm: {
    example: "2",
    meaning:
      "Limits a thread's registers, so that this many blocks fit on an SM. It needs `.maxntid` or `.reqntid`.",
  },
  MaxNCtaPerSm: { example: "2", meaning: "The old name of `.minnctapersm`." },
  MaxNReg: { example: "64", meaning: "A thread has at most this many registers." },
  LocalMaxNReg: {
    example: "64",
    meaning: "This function itself uses at most this many registers.",
  },
  ReqNctaPerCluster: { example: "2", meaning: "A cluster has exactly this shape, in blocks." },
  MaxClusterRank: { example: "2", meaning: "A cluster has at most this many blocks." },
  ExplicitCluster: {
    example: "",
    meaning: "A launch must give the shape of its clusters, unless the header does.",
  },
  BlocksAreClusters: {
    example: "",
    meaning: "The grid of a launch counts clusters, and not blocks.",
  },
  MinPerCtaMemory: {
    example: "1024",
    meaning: "A block needs at least this many bytes of memory on its SM.",
  },
  NoReturn: { example: "", meaning: "The function never returns to its caller." },
  AbiPreserve: {
    example: "16",
    meaning: "The function keeps this many general registers for its caller.",
  },
  AbiPreserveControl: {
    example: "8",
    meaning: "The function keeps this many control registers for its caller.",
  },
  Pragma: { example: '"nounroll";', meaning: "A hint to the assembler." },
  Language: { example: '"ptx"', meaning: "The language that the function was compiled from." },
};

/** The words that can start a statement at module scope. */
export const STATEMENT_MEANINGS = {
  ".version":
    "The PTX ISA that the module is written in. It decides which toolkits and drivers read it.",
  ".target": "The oldest architecture that the module is for.",
  ".address_size": "How many bits an address has.",
  ".entry": "A kernel, which the host launches.",
  ".func": "A function, which device code calls.",
  ".visible": "Other modules can use it.",
  ".extern": "Another module defines it.",
  ".weak": "Other modules can use it, and a definition that is not weak replaces it.",
  ".common": "A global variable that several modules may declare. The largest counts.",
  ".global": "Memory that all threads and the host can use.",
  ".const": "Memory that kernels can only read.",
  ".shared": "Memory of which each block has its own.",
  ".alias": "A second name for a function.",
  ".pragma": "A hint to the assembler.",
} as const;

export const OTHER_MEANINGS = {
  ".param": "A parameter, or a variable in which a call passes one.",
  ".reg": "A register.",
  ".align":
    "The address is a multiple of this many bytes. After a parameter's type, it is the address that the parameter points to.",
  ".ptr": "The parameter is a pointer into the state space that follows, or else a generic one.",
  ".callprototype": "The signature of the functions that an indirect call may reach.",
  ".calltargets": "The functions that an indirect call may reach.",
} as const;
