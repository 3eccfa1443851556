import { detach } from "../text/source-text.js";
import { loadDemangler, mayBeMangled, type Demangle } from "./demangler.js";

/** Demangles the names of one run. The demangler is loaded when the first mangled name comes. */
export class Names {
  /** Why the demangler could not be loaded, if it could not. */
  failure: Error | undefined;
  private loaded: Demangle | undefined;
  /** A library has each name once for each architecture, and those come close together. */
  private readonly recent = new Map<string, string>();

  /** Call this before `demangle`, with the names that it will get. */
  async prepare(names: Iterable<string | null | undefined>): Promise<void> {
    if ([...names].some((name) => name && mayBeMangled(name))) await this.load();
  }

  /** As `prepare`, where the names are not known yet. */
  async load(): Promise<void> {
    if (this.loaded || this.failure) return;
    try {
      this.loaded = await loadDemangler();
    } catch (cause) {
      const message =
        "the demangler needs WebAssembly, which could not start. If `ulimit -v` is set, remove that limit.";
      this.failure = new Error(message, { cause });
    }
  }

  /** For display: without the demangler, a name stays mangled. */
  readonly demangle: Demangle = (name) => {
    if (!this.loaded || !mayBeMangled(name)) return name;
    let result = this.recent.get(name);
    if (result === undefined) {
      if (this.recent.size === 10_000) this.recent.clear();
      const key = detach(name);
      this.recent.set(key, (result = this.loaded(key)));
    }
    return result;
  };

  /** For results: it throws, where a mangled name would make an answer wrong. */
  readonly demangleOrThrow: Demangle = (name) => {
    if (this.failure && mayBeMangled(name)) throw this.failure;
    return this.demangle(name);
  };
}
