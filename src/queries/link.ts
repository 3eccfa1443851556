import { plainBytes } from "../analysis/kernel/layout.js";
import { type LinkedSymbol, resolveSymbols } from "../analysis/link/link.js";
import { isDumped, resolveFatbin } from "../analysis/load/resolve.js";
import { byArch, fits } from "../analysis/load/select-image.js";
import { Bodies } from "../analysis/module/bodies.js";
import { ARCH_RULES, targetError } from "../analysis/module/compatibility.js";
import { symbolsOf } from "../analysis/module/symbols.js";
import { BINARY_RULES } from "../binary/binary-error.js";
import type { AnyInput } from "../input/folder.js";
import { placeOf, type StoredFatbin, type StoredImage } from "../input/input.js";
import { listInput } from "../input/list.js";
import { Decoder } from "../input/open.js";
import { lintLink, lintModule, severityOf, configured } from "../lint/engine.js";
import { isAssemblerError, ruleNamed } from "../lint/rules.js";
import { sharedTooLarge } from "../lint/rules/arch/shared-too-large.js";
import type { Settings } from "../lint/settings.js";
import type { Image, Place } from "../model/package.js";
import { Names } from "../names/names.js";
import { linkageOf, type SourceModule } from "../syntax/ast.js";
import { nameSpan } from "../syntax/header-text.js";
import { targetOf } from "../targets/architectures.js";
import type { GpuArch } from "../targets/gpu-arch.js";
import { error, warning } from "../text/diagnostic.js";
import { detach } from "../text/source-text.js";
import type { Span } from "../text/span.js";
import {
  DiagnosticList,
  type FileResult,
  type Location,
  locationOf,
  insideAt,
  type RelatedLocation,
} from "../input/file-result.js";
import { lintSettings, type RuleOptions } from "../lint/overrides.js";
import { optionalArch, type QueryOptions } from "../input/options.js";

export interface LinkOptions extends RuleOptions {
  /** What to link for. Without it, the newest `.target` of the modules. */
  readonly arch?: GpuArch | string | undefined;
}

/** What is kept of a module. */
type Unit = Image & {
  readonly diagnostics: DiagnosticList;
  readonly fromDump: boolean;
  /** A static library is built for many GPUs, so it does not say what the link is for. */
  readonly fromArchive: boolean;
  /** nvlink takes one of these if it can. The PTX then only shows their symbols. */
  readonly cubins: readonly Image[];
  readonly targetAt: Location;
  readonly symbols: ReadonlyMap<LinkedSymbol, Location>;
};

/** Collects modules from any number of files, and then says whether they link. */
export class Linker {
  private readonly arch: GpuArch | undefined;
  private readonly settings: Settings;
  private readonly files: DiagnosticList[] = [];
  private readonly units: Unit[] = [];

  constructor({ arch, rules, rule }: LinkOptions) {
    this.arch = optionalArch(arch);
    this.settings = { ...lintSettings({ arch: this.arch, rules, rule }), separate: true };
  }

  async add(input: AnyInput, options: QueryOptions): Promise<void> {
    const diagnostics = new DiagnosticList(options, (found) => configured(found, this.settings));
    const events = { onProblem: diagnostics.addProblem, onProgress: options.onProgress };
    const decoder = new Decoder();
    const units: Unit[] = [];
    let isPassedOver = false;
    for await (const fatbins of listInput(input, events)) {
      for (const fatbin of fatbins) {
        // nvlink takes only the objects of `-rdc`, and nothing from a shared library.
        if (fatbin.host && (fatbin.host.kind === "program" || fatbin.role !== "unlinked")) {
          isPassedOver = true;
          continue;
        }
        const image = this.bestOf(fatbin.images.filter(({ kind, load }) => kind === "ptx" && load));
        const module = image && (await decoder.moduleOf(image, fatbin, events));
        if (module) units.push(this.unitOf(module, fatbin, image, diagnostics));
        else if (!image && fatbin.origin === "container") {
          diagnostics.addProblem(NO_PTX, { member: fatbin.member });
        }
      }
    }
    if (units.length === 0 && !diagnostics.hasErrors) {
      if (isPassedOver) diagnostics.add([NOT_RELOCATABLE], undefined, { member: null });
      else diagnostics.add([NO_PTX]);
    }
    // A dump has each source file once for each architecture.
    const chosen = this.bestOf(units.filter(({ fromDump }) => fromDump));
    for (const unit of units) {
      if (!unit.fromDump || byArch(unit, chosen!) === 0) this.units.push(unit);
    }
    this.files.push(diagnostics);
  }

  /** One result for each file, in the order that they were added. */
  async link(): Promise<FileResult[]> {
    const { units, settings } = this;
    const objects = units.filter(({ fromArchive }) => !fromArchive);
    const arch = this.arch ?? (objects.length > 0 ? objects : units).toSorted(byArch).at(-1)?.arch;
    for (const unit of units) {
      const severity = severityOf(ruleNamed(ARCH_RULES.incompatibleTarget), settings);
      const [mismatch] = unit.arch && arch ? targetError(unit.arch, arch) : [];
      if (!mismatch || !severity || unit.cubins.some((cubin) => fits(cubin, arch!))) continue;
      const found = { rule: mismatch.rule, severity, message: mismatch.message, ...unit.targetAt };
      unit.diagnostics.addReported([found]);
    }
    const modules = units.map(({ symbols }) => [...symbols.keys()]);
    const owners = new Map(
      units.flatMap((unit) => [...unit.symbols.keys()].map((symbol) => [symbol, unit] as const)),
    );
    const names = new Names();
    await names.prepare(modules.flat().map(({ name }) => name));
    const whereIs = (symbol: LinkedSymbol): Location => owners.get(symbol)!.symbols.get(symbol)!;
    const noteOn = (other: LinkedSymbol, message: string): RelatedLocation => ({
      file: owners.get(other)!.diagnostics.file,
      message,
      ...whereIs(other),
    });
    const found = lintLink(resolveSymbols(modules, arch, names.demangle), settings);
    found.sort((a, b) => whereIs(a.at).line - whereIs(b.at).line);
    for (const { rule, severity, message, at, related } of found) {
      const notes = related && { related: [noteOn(...related)] };
      const diagnostic = { rule, severity, message, ...whereIs(at), ...notes };
      owners.get(at)!.diagnostics.addReported([diagnostic]);
    }
    return this.files.map((diagnostics) => diagnostics.result());
  }

  /** The best PTX for the architecture, or else the newest, which then gets an error. */
  private bestOf<I extends Image>(images: readonly I[]): I | undefined {
    return (
      (this.arch &&
        resolveFatbin({ origin: "text", member: null, library: null, images }, this.arch).image) ??
      images.toSorted(byArch).at(-1)
    );
  }

  private unitOf(
    module: SourceModule,
    fatbin: StoredFatbin,
    image: StoredImage,
    diagnostics: DiagnosticList,
  ): Unit {
    const place: Place | undefined = placeOf(fatbin, image);
    const bodies = new Bodies(module);
    // Each module must assemble. Its target is checked later, when the architecture is known.
    // Its shared memory is checked later too, when the functions of other modules are known.
    const errors = lintModule(module, { ...this.settings, destinations: [] }, bodies).filter(
      (found) => isAssemblerError(found) && found.rule !== sharedTooLarge.id,
    );
    diagnostics.add(errors, module.text, place);
    const at = (span: Span | undefined): Location => ({
      ...locationOf(module.text, span, diagnostics.excerpts),
      ...(place && insideAt(place)),
    });
    const targetAt = at(targetOf(module)?.span);
    const symbols = linkedSymbolsOf(module, bodies)
      .sort((a, b) => a.span.start - b.span.start)
      .map(({ symbol, span }) => [symbol, at(span)] as const);
    const { load: _, ...label } = image;
    return {
      ...label,
      diagnostics,
      fromDump: isDumped(fatbin),
      fromArchive: fatbin.member !== null,
      cubins: fatbin.images.flatMap(({ load: _load, ...other }) =>
        other.kind === "cubin" ? other : [],
      ),
      targetAt,
      symbols: new Map(symbols),
    };
  }
}

/** A module's symbols, with nothing that holds on to its text. */
function linkedSymbolsOf(
  module: SourceModule,
  bodies: Bodies,
): { symbol: LinkedSymbol; span: Span }[] {
  const aliases = new Set(module.aliases.map(({ name }) => name));
  return symbolsOf(module).map(({ symbol, at }) => {
    const { mentions, addresses, shared } = bodies.usesOf(symbol.name);
    const header = "kind" in at ? at : undefined;
    return {
      symbol: {
        ...symbol,
        mentions: [...mentions].map(detach),
        addresses: [...addresses].map(detach),
        shared: shared
          .filter(({ used }) => used || symbol.kind === "entry")
          .map(({ variable: { size, align } }) => ({ size, align })),
        ...(header?.kind === "entry" && { paramBytes: plainBytes(header.params) }),
        ...(header && aliases.has(symbol.name) && { localAlias: !linkageOf(header) }),
      },
      span: "kind" in at ? nameSpan(module, at) : at,
    };
  });
}

const NO_PTX = error(
  BINARY_RULES.unreadable,
  "there is device code with no PTX here, and only PTX can be checked for linking. Build with `code=compute_NN` too.",
);

const NOT_RELOCATABLE = warning(
  BINARY_RULES.unreadable,
  "this file adds nothing to the link: nvlink takes no device code from a shared library, or from an object that was built without `-rdc=true`.",
);
