import { getOrAdd } from "./group.js";

/** All that can be reached from the roots. It does not recurse, so a chain can be any length. */
export function closure<T>(roots: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const reached = new Set(roots);
  for (const item of reached) for (const other of next(item)) reached.add(other);
  return reached;
}

/** The items from which a wanted one can be reached. */
export function leadingTo<T>(
  items: Iterable<T>,
  next: (item: T) => Iterable<T>,
  isWanted: (item: T) => boolean,
): Set<T> {
  const all = [...items];
  const users = new Map<T, T[]>();
  for (const user of all) {
    for (const item of next(user)) getOrAdd(users, item, () => []).push(user);
  }
  return closure(all.filter(isWanted), (item) => users.get(item) ?? []);
}

/** A function that gives the wanted items that can be reached from one, itself included. */
export function wantedFrom<T>(
  graph: ReadonlyMap<T, readonly T[]>,
  wanted: ReadonlySet<T>,
): (root: T) => T[] {
  // Items that lead to no wanted one are left out, so most walks are short.
  const onTheWay = leadingTo(
    [...graph.keys(), ...wanted],
    (item) => graph.get(item) ?? [],
    (item) => wanted.has(item),
  );
  const next = (item: T): T[] => (graph.get(item) ?? []).filter((other) => onTheWay.has(other));
  // Many kernels call the same functions, so each of those is walked from only once.
  const known = new Map<T, T[]>();
  const from = (item: T): T[] =>
    getOrAdd(known, item, () => [...closure([item], next)].filter((other) => wanted.has(other)));
  return (root) => [...new Set([...(wanted.has(root) ? [root] : []), ...next(root).flatMap(from)])];
}
