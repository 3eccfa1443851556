import { Labels } from "../../names/labels.js";
import { Names } from "../../names/names.js";
import { getOrAdd } from "../../text/group.js";
import { printable } from "../../text/phrase.js";
import type { KernelName } from "./protocol.js";

/** About what the table's column has room for on one line. */
const LABEL_LENGTH = 60;

/** Demangles each name once: a large library takes seconds, and every GPU needs the same names. */
export class KernelNames {
  readonly names = new Names();
  private readonly known = new Map<string, string>();
  private labels: Labels | undefined;

  constructor(private readonly kernels: readonly { readonly name: string }[]) {}

  /** Call this before the others. */
  prepare(): Promise<void> {
    return this.names.prepare(this.kernels.map(({ name }) => name));
  }

  readonly demangle = (name: string): string =>
    getOrAdd(this.known, name, () => printable(this.names.demangle(name)));

  /** A label takes longer than a name, so only what is on the screen gets one. */
  of(name: string): KernelName {
    this.labels ??= new Labels(this.kernels.map((kernel) => this.demangle(kernel.name)));
    return {
      name,
      demangled: this.demangle(name),
      label: this.labels.of(this.demangle(name), LABEL_LENGTH),
    };
  }
}
