import { type ImageTally, SizeTally } from "./tally.js";
import { OTHER, templateOf } from "./views.js";
import type { Demangle } from "../../names/demangler.js";
import { getOrAdd, groupBy, sum } from "../../text/group.js";

export interface SizeNode {
  readonly name: string;
  readonly bytes: number;
  /** The largest first. They add up to their parent. */
  readonly children: readonly SizeNode[];
}

/** More would be too small to see. */
const MAX_TEMPLATES = 40;

/** From each library to its architectures, and from each of those to its templates. */
export function sizeTree(tally: SizeTally, file: string, demangle: Demangle): SizeNode {
  const templates = new Map<string, string>();
  const ofImages = ({ image, bytes, kernels }: ImageTally): SizeNode => {
    const groups = groupBy(kernels, ([name]) =>
      getOrAdd(templates, name, () => templateOf(demangle(name))),
    );
    const all = [...groups].map(([name, own]) =>
      nodeOf(name, sum(own.map(([, amount]) => amount.bytes)), []),
    );
    return nodeOf(image, bytes, all, MAX_TEMPLATES);
  };
  const byLibrary = groupBy(tally.images.values(), ({ library }) => library);
  const libraries = [...tally.loose].map(([library, loose]) => {
    const images = (byLibrary.get(library) ?? []).map(ofImages);
    return nodeOf(library ?? file, loose + bytesOf(images), images);
  });
  return libraries.length === 1 ? libraries[0]! : nodeOf(file, bytesOf(libraries), libraries);
}

function nodeOf(name: string, bytes: number, all: readonly SizeNode[], most = Infinity): SizeNode {
  const children = all
    .filter((child) => child.bytes > 0)
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, most);
  const rest = bytes - bytesOf(children);
  return {
    name,
    bytes,
    children: children.length > 0 && rest > 0 ? [...children, nodeOf(OTHER, rest, [])] : children,
  };
}

function bytesOf(nodes: readonly SizeNode[]): number {
  return sum(nodes.map(({ bytes }) => bytes));
}
