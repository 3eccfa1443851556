import { nothingLoads } from "../analysis/load/describe-failure.js";
import { isDumped, resolve, resolveFatbin } from "../analysis/load/resolve.js";
import { ARCH_RULES } from "../analysis/module/compatibility.js";
import type { Fatbin, Image } from "../model/package.js";
import { GpuArch } from "../targets/gpu-arch.js";
import type { Diagnostic } from "../text/diagnostic.js";
import { severityOf } from "./engine.js";
import { ruleNamed, RULES } from "./rules.js";
import type { Settings } from "./settings.js";

/**
 * The images of a dump or a binary are alternatives: none has to suit every destination, but each
 * destination needs one. This follows a file's fatbins to check that.
 */
export class Alternatives {
  private readonly settings: Settings;
  private readonly fatbins: Fatbin[] = [];

  constructor(settings: Settings) {
    this.settings = settings;
  }

  /** For each image of the fatbin, the settings to lint it with, or nothing to pass over it. */
  add(
    fatbin: Fatbin<Image & { readonly open?: unknown }>,
    settings = this.settings,
  ): (Settings | undefined)[] {
    if (fatbin.origin === "text") return fatbin.images.map(() => settings);
    this.fatbins.push({ ...fatbin, images: fatbin.images.map(({ open: _, ...label }) => label) });
    if (fatbin.isLeftOver) return [];
    const gpus = isDumped(fatbin)
      ? []
      : settings.destinations.filter((to) => !(to instanceof GpuArch));
    const selected = gpus.map((gpu) => resolveFatbin(fatbin, gpu).image);
    // An architecture asks about every image.
    const judgesAll = gpus.length === 0 || gpus.length < settings.destinations.length;
    // The user's own rules read headers, so they need PTX even where each GPU loads a cubin.
    const own = settings.registry.slice(RULES.length);
    const forOwn =
      own.length > 0 &&
      selected.every((image) => image?.kind !== "ptx") &&
      fatbin.images.findLast(({ kind }) => kind === "ptx");
    return fatbin.images.map((image) => {
      const destinations = gpus.filter((_, index) => selected[index] === image);
      if (judgesAll || destinations.length > 0) return { ...settings, destinations };
      return image === forOwn ? { ...settings, destinations, registry: own } : undefined;
    });
  }

  /** An error for each destination that no image suits. */
  finish(): Diagnostic[] {
    const { fatbins, settings } = this;
    const rule = ARCH_RULES.incompatibleTarget;
    const severity = severityOf(ruleNamed(rule), settings);
    if (!severity || fatbins.length === 0) return [];
    return settings.destinations
      .filter((to) => resolve(fatbins, to).every(({ image }) => !image))
      .map((to) => ({ rule, severity, message: nothingLoads(fatbins, to) }));
  }
}
