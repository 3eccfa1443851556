import type { Input } from "../input/input.js";
import { flagOf, optionalString, type QueryOptions } from "../input/options.js";
import {
  isRecord,
  requireArgument,
  requireObject,
  requireOptions,
  type Some,
  stringsOf,
} from "../text/argument.js";

/** For a query that takes several inputs. */
export interface ListOptions extends Omit<QueryOptions, "file"> {
  /** The name to report for each input. */
  readonly file?: Some<string>;
}

const OPTIONS = {
  lint: ["arch", "gpu", "driver", "cuda", "rule", "rules", "overrides", "customRules", "fix"],
  bounds: ["arch", "gpu", "kernel", "demangle", "sort", "top"],
  parse: ["spans"],
  compat: ["gpu", "driver", "kernel", "except", "together", "accept"],
  launch: [
    "gpu",
    "driver",
    "kernel",
    "block",
    "grid",
    "cluster",
    "shared",
    "dynamicShared",
    "registers",
    "tile",
    "args",
    "member",
    "cooperative",
    "sms",
  ],
  doctor: ["gpu", "driver", "host"],
  diff: ["arch", "oldFile", "failOn"],
  size: ["by", "gpu", "kernel", "top", "against", "oldFile"],
  link: ["arch", "rule", "rules"],
  format: [],
  edit: ["kernel", "set", "unset", "arch", "gpu", "cuda", "rules"],
  bindings: ["lang", "arch", "kernel", "member"],
} as const;

const COMMON = ["file", "excerpts", "onProgress", "record"];
/** Flags that change only how a command prints or exits. They are allowed, and have no effect. */
const OF_THE_COMMAND = ["params", "maxWarnings"];

/** Checks a query's arguments, and gives the options for reading. A File is known by its name. */
export function checked(
  query: keyof typeof OPTIONS,
  input: Input,
  options: QueryOptions,
  argument = "input",
): QueryOptions {
  checkedInput(argument, input);
  requireOptions(`query.${query}`, options, [...OPTIONS[query], ...COMMON], OF_THE_COMMAND);
  const { file, excerpts, onProgress, record } = options;
  requireArgument(
    onProgress === undefined || typeof onProgress === "function",
    "onProgress",
    "a function",
    onProgress,
  );
  const ownName = (input as { name?: string }).name;
  return {
    file: optionalString("file", file) ?? ownName,
    excerpts: flagOf("excerpts", excerpts),
    onProgress,
    record,
  };
}

export function checkedList(
  query: "compat" | "link",
  inputs: readonly Input[],
  options: ListOptions,
): [Input, QueryOptions][] {
  requireArgument(
    Array.isArray(inputs) && inputs.length > 0,
    "inputs",
    "a list of at least one input",
    inputs,
  );
  requireObject("options", options);
  const files = stringsOf("file", options.file);
  const hasAll = files.length === 0 || files.length === inputs.length;
  requireArgument(
    hasAll,
    "file",
    `a list with a name for each of the ${inputs.length} inputs`,
    options.file,
  );
  return inputs.map((input: Input, index) => {
    const isOnly = query === "compat" && inputs.length === 1;
    const reading = checked(
      query,
      input,
      { ...options, file: files[index] },
      isOnly ? "input" : `inputs[${index}]`,
    );
    return [input, { ...reading, file: reading.file ?? (isOnly ? undefined : `<input ${index}>`) }];
  });
}

export function checkedInput(argument: string, input: Input): Input {
  const isBlob =
    isRecord(input) &&
    typeof input["arrayBuffer"] === "function" &&
    typeof input["slice"] === "function";
  const isBytes =
    ArrayBuffer.isView(input) && (input as Partial<Uint8Array>).BYTES_PER_ELEMENT === 1;
  requireArgument(
    typeof input === "string" || isBytes || isBlob,
    argument,
    "a string, a Uint8Array or a Blob",
    input,
  );
  return input;
}
