import type { FrameworkName } from "../targets/frameworks.js";
import type { Machine } from "./package.js";

// The host side of an environment: what the loader reads, and what is found wrong with it.

/** A shared library, as the loader sees it. */
export interface SharedObject {
  /** Absolute, with `/` in it. */
  readonly location: string;
  readonly machine: Machine | undefined;
  readonly soname: string | undefined;
  readonly needed: readonly string[];
  readonly rpath: readonly string[];
  readonly runpath: readonly string[];
  /** Read only for the libraries of CUDA and of the frameworks, and for those that need one. */
  readonly symbols?: Symbols | undefined;
}

export interface Symbols {
  /** Without the weak ones. `file` is the library of which it wants that version. */
  readonly imports: readonly {
    readonly name: string;
    readonly version?: string;
    readonly file?: string;
  }[];
  readonly exports: ReadonlySet<string>;
  readonly versions: readonly string[];
}

export type Installer = "pip" | "uv" | "conda";

/** What is wrong with a package on any GPU and driver. `path` is one of its libraries. */
export type HostProblem =
  | {
      readonly kind: "cpu-build";
      readonly framework: FrameworkName;
      readonly isForOtherGpus: boolean;
      /** A package that needs its CUDA libraries. */
      readonly neededBy: string | undefined;
    }
  | { readonly kind: "gone" | "cut-short" | "unseen"; readonly path: string }
  | {
      readonly kind: "not-found" | "not-seen";
      readonly path: string;
      readonly needs: string;
      /** Another version of that library, which is there. */
      readonly near: string | undefined;
      /** The major version of the CUDA that the library is for. */
      readonly cuda: number | undefined;
    }
  | {
      readonly kind: "lacks-symbol";
      readonly path: string;
      readonly needs: string;
      readonly symbol: string;
      /** The copy that the loader finds, and its package if it is of the environment. */
      readonly found: string;
      readonly owner: string | undefined;
      /** Whether the environment has a copy that would do. */
      readonly isShadowed: boolean;
    };

/** What the files show of one package's host side. */
export interface HostSide {
  readonly installer: Installer | undefined;
  /** These fail it, apart from `unseen` and `not-seen`, which leave it unknown. */
  readonly problems: readonly HostProblem[];
  /** These look like problems, and may do no harm. */
  readonly doubts: readonly HostProblem[];
  /** The newest CUDA runtime that it cannot do without. */
  readonly runtime: { readonly major: number; readonly path: string } | undefined;
}

/** A `libcuda.so.1` of NVIDIA's `cuda-compat`, which stands in for that of an older driver. */
export interface ForwardCompatibility {
  readonly folder: string;
  readonly driver: number;
  /** Whether the loader finds it before the driver's own. */
  readonly isFound: boolean;
}

/** A part of an environment that was not read. */
export type Elsewhere =
  | { readonly kind: "library" | "editable"; readonly name: string; readonly path: string }
  | { readonly kind: "passed-over"; readonly paths: readonly string[] }
  | { readonly kind: "system-packages" };
