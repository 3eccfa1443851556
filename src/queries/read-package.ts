import { copiesIn } from "../analysis/kernel/identity.js";
import { resolveFatbin } from "../analysis/load/resolve.js";
import { representatives } from "../analysis/load/select-image.js";
import { Bodies } from "../analysis/module/bodies.js";
import type { Destination } from "../analysis/module/compatibility.js";
import type { Cubin } from "../binary/cubin.js";
import { contentsOfCubin, contentsOfModule } from "../input/contents.js";
import type { AnyInput } from "../input/folder.js";
import { isCubin, placeOf, type ReadEvents } from "../input/input.js";
import { readInput } from "../input/read-input.js";
import { lintCompiled, lintModule } from "../lint/engine.js";
import { isAssemblerError } from "../lint/rules.js";
import { DEFAULT_SETTINGS } from "../lint/settings.js";
import type { Fatbin, Image, ImageContents, Package } from "../model/package.js";
import { KernelPattern } from "../names/kernel-pattern.js";
import { Names } from "../names/names.js";
import type { SourceModule } from "../syntax/ast.js";
import type { Diagnostic } from "../text/diagnostic.js";
import { DiagnosticList, type FileResult } from "./file-result.js";
import type { QueryOptions } from "./options.js";

/** What a question needs of a file. */
export interface Reading {
  /** The images of a fatbin to open. It is asked again after each, since a cubin can change the choice. */
  readonly opens: (fatbin: Fatbin) => readonly Image[];
  /** Which of lint's diagnostics go into the result. Without it, only the reader's do, and nothing is linted. */
  readonly reports?: (diagnostic: Diagnostic) => boolean;
  /** With it, the kernels' names are demangled, and a pattern keeps only those that match. */
  readonly filter?: { readonly names: Names; readonly pattern: KernelPattern | undefined };
  readonly headers?: boolean;
  readonly sizes?: boolean;
  readonly events?: Partial<ReadEvents>;
}

/** A file that has been read. */
export interface ReadFile extends Package {
  readonly result: FileResult;
}

export const everyImage: Reading["opens"] = ({ images }) => images;

/** The images that these would load, and those that show which kernels a fatbin has. */
export function imagesFor(destinations: readonly Destination[], driver?: number): Reading["opens"] {
  return (fatbin) => [
    ...destinations.flatMap((to) => resolveFatbin(fatbin, to, driver).image ?? []),
    ...representatives(fatbin.images),
  ];
}

export async function readPackage(
  input: AnyInput,
  reading: Reading,
  options: QueryOptions,
): Promise<ReadFile> {
  const diagnostics = new DiagnosticList(options);
  const fatbins: Fatbin[] = [];
  for await (const fatbin of readFatbins(input, reading, diagnostics)) fatbins.push(fatbin);
  return { result: diagnostics.result(), fatbins, unread: [...diagnostics.unread] };
}

/** Reads a file into the model, one image at a time. Nothing of its text is kept. */
export async function* readFatbins(
  input: AnyInput,
  reading: Reading,
  diagnostics: DiagnosticList,
): AsyncGenerator<Fatbin> {
  for await (const stored of readInput(input, { ...diagnostics.events, ...reading.events })) {
    const images: Image[] = stored.images.map(({ open: _, ...label }) => label);
    const fatbin = { ...stored, images };
    const unopened = new Set(stored.images.flatMap(({ open }, index) => (open ? index : [])));
    for (let count = -1; count !== unopened.size;) {
      count = unopened.size;
      const needed = new Set(reading.opens(fatbin));
      for (const index of unopened) {
        const label = images[index]!;
        if (!needed.has(label)) continue;
        unopened.delete(index);
        const opened = await stored.images[index]!.open!();
        const contents = opened && (await contentsOf(opened, reading, diagnostics, fatbin, label));
        images[index] = contents ? { ...label, contents } : { ...label, unreadable: true };
      }
    }
    yield fatbin;
  }
}

async function contentsOf(
  opened: SourceModule | Cubin,
  { reports, filter, headers, sizes }: Reading,
  diagnostics: DiagnosticList,
  fatbin: Fatbin,
  label: Image,
): Promise<ImageContents> {
  const place = placeOf(fatbin, label);
  const settings = { ...DEFAULT_SETTINGS, record: fatbin.record };
  await filter?.names.prepare(
    isCubin(opened) ? opened.kernels : opened.functions.map(({ header }) => header),
  );
  const pattern = filter?.pattern;
  const keeps = (name: string): boolean => !pattern || pattern.match(name) !== undefined;
  const detail = { keeps, headers, sizes, isFile: !!fatbin.bare && !fatbin.host };
  if (isCubin(opened)) {
    const contents = contentsOfCubin(opened, detail);
    const found = reports && lintCompiled(contents.kernels, label.arch!, settings);
    diagnostics.add(found?.filter(reports!) ?? [], undefined, place);
    return contents;
  }
  const bodies = new Bodies(opened);
  const found = reports && lintModule(opened, settings, bodies);
  diagnostics.add(found?.filter(reports!) ?? opened.diagnostics, opened.text, place);
  return contentsOfModule(opened, bodies, found?.filter(isAssemblerError), detail);
}

/** The name of each kernel in the images that were opened. */
export function kernelNames(fatbins: readonly Fatbin[]): Set<string> {
  return new Set(copiesIn(fatbins).map(({ definition }) => definition.name));
}
