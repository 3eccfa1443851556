import { distance } from "fastest-levenshtein";
import { AMBIGUOUS, PRODUCTS, VARIANTS } from "./gpu-products.js";

export { PRODUCTS };

interface ProductName {
  /** The product lines that it names: `quadro` and `rtx` in "Quadro RTX 4000". */
  readonly lines: readonly string[];
  /** The rest, in lower case and without spaces: `4070ti`. */
  readonly model: string;
}

interface Product extends ProductName {
  /** Undefined for an ambiguous name. */
  readonly sm: number | undefined;
}

/** Far above any real name. It bounds the work of the patterns below. */
const MAX_NAME_LENGTH = 200;

/** Before Pascal, a laptop part could have another chip than the desktop card of its number. */
const FIRST_SM_SHARED_WITH_LAPTOPS = 61;

const LINES = /quadro|jetson|grid|[gr]tx/g;
const LAPTOP = /laptop|mobile|notebook|max ?q/;

/** The parts of a name that say nothing of the chip, in the order in which they are removed. */
const IGNORED: readonly RegExp[] = [
  // A MIG slice: "MIG 1g.10gb+me".
  /\bmig (?:\dc\.)?\dg\.\d+gb(?:[+ ](?:me(?:\.all)?|gfx))?/g,
  // A vGPU profile: "A10-24Q", "A100-1-5C". The digit before it keeps "K 20c" whole.
  /(?<=\d.*)(?: \d)? \d{1,3}(?:[abcq]|b4|cme)$/g,
  // Memory, and the board revision that follows it on a V100.
  /\b\d+gb(?: (?:h|n|ls)$|\b)|(?<=\d.*)\b\d+ ?gb?\b|\bhbm\w*/g,
  /\b(?:sxm\d?|pcie|nvl\d*|dgxs|fhhl|pg509 \d+|sff|ac|dc|oem|active|nvgpu|pc)\b/g,
  /laptop|mobile|notebook|embedded|(?:with )?max ?q(?: design)?|\bgpu\b/g,
  /(?<=pro.*)blackwell|workstation|server|edition|generation|developer kit/g,
  // NVIDIA dropped the Quadro brand with Ampere, but people still write it.
  /quadro(?= ?(?:rtx ?)?(?:a\d|pro|\d+ ?ada))/g,
  /nvidia|geforce|tesla/g,
];

let productsByModel: ReadonlyMap<string, readonly Product[]> | undefined;

/**
 * The compute capability times ten of a product, named as `nvidia-smi` prints it or in short
 * (`4090`). Undefined if the name is unknown, or fits products of different capabilities.
 */
export function smOfProduct(name: string): number | undefined {
  if (name.length > MAX_NAME_LENGTH) return undefined;
  const { lines, model } = parseName(name);
  productsByModel ??= indexProducts();
  const [first, ...others] = bestMatches(lines, productsByModel.get(model) ?? []);
  if (first?.sm === undefined || others.some(({ sm }) => sm !== first.sm)) return undefined;
  if (first.sm < FIRST_SM_SHARED_WITH_LAPTOPS && LAPTOP.test(toWords(name))) return undefined;
  return first.sm;
}

/** The products that a name most likely means, best first: the same number, then the same series. */
export function nearestProducts(name: string, count: number): string[] {
  const wanted = parseName(name.slice(0, MAX_NAME_LENGTH));
  return [...PRODUCTS.values()]
    .flat()
    .reverse() // The newer product wins a tie.
    .map((product) => ({ product, ranks: ranksOf(parseName(product), wanted) }))
    .sort((a, b) => a.ranks.map((rank, i) => rank - b.ranks[i]!).find((gap) => gap !== 0) ?? 0)
    .slice(0, Math.max(count, 0))
    .map(({ product }) => product);
}

function toWords(name: string): string {
  return name
    .toLowerCase()
    .replace(/[\s_(),-]+/g, " ")
    .trim();
}

function parseName(name: string): ProductName {
  const text = IGNORED.reduce((rest, pattern) => rest.replace(pattern, ""), toWords(name));
  return {
    lines: [...new Set(text.match(LINES))],
    model: text.replace(LINES, "").replaceAll(" ", ""),
  };
}

function indexProducts(): ReadonlyMap<string, readonly Product[]> {
  const index = new Map<string, Product[]>();
  for (const [sm, names] of [...PRODUCTS, ...VARIANTS, [undefined, AMBIGUOUS] as const]) {
    for (const name of names) {
      const product: Product = { ...parseName(name), sm };
      index.set(product.model, [...(index.get(product.model) ?? []), product]);
    }
  }
  return index;
}

/** Of the products with one model, those that the given product lines fit best. */
function bestMatches(lines: readonly string[], products: readonly Product[]): readonly Product[] {
  const inLines = products.filter((product) => hasLines(product, lines));
  const exact = inLines.filter((product) => product.lines.length === lines.length);
  if (exact.length > 0) return exact;
  if (inLines.length > 0) return inLines;
  // A wrong line, as in "GTX 4090", is usually harmless. Quadro and GRID reuse the numbers of
  // other lines, so there it may mean another chip.
  if (lines.includes("quadro")) return [];
  return products.filter(
    (product) => !hasLines(product, ["quadro"]) && !hasLines(product, ["grid"]),
  );
}

function hasLines(product: ProductName, lines: readonly string[]): boolean {
  return lines.every((line) => product.lines.includes(line));
}

/** How far a product is from the wanted name, by the most telling measure first. */
function ranksOf(product: ProductName, wanted: ProductName): readonly number[] {
  const isInLines = hasLines(product, wanted.lines);
  const apart = Math.abs(numberOf(product) - numberOf(wanted));
  const likenesses: readonly boolean[] = [
    // A short number is a weak clue: the A100 is nothing like the P100.
    isInLines && apart === 0 && numberOf(wanted) >= 1000,
    numberOf(wanted) > 0 && seriesOf(product) === seriesOf(wanted),
    isInLines,
    product.model.includes(wanted.model),
  ];
  return [
    ...likenesses.map((like) => (like ? 0 : 1)),
    distance(product.model, wanted.model),
    apart,
  ];
}

function numberOf({ model }: ProductName): number {
  return Number(/\d+/.exec(model)?.[0] ?? 0);
}

/** `50` for `5070ti`, `9` for `980`, `h` for `h100`. */
function seriesOf({ model }: ProductName): string | undefined {
  return /^(?:\D+(?=\d)|\d+(?=\d\d))/.exec(model)?.[0];
}
