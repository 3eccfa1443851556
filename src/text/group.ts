/** `Map.groupBy`, which Node 20 does not have. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** The first item with each key. */
export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first!);
}

/** `Map.prototype.getOrInsertComputed`, which Node 20 does not have. */
export function getOrAdd<K, V>(map: Map<K, V>, key: K, create: () => V): V {
  return map.get(key) ?? map.set(key, create()).get(key)!;
}

/** Adds to a count that starts at 0, and gives the new count. */
export function addAt<K>(counts: Map<K, number>, key: K, amount: number): number {
  return counts.set(key, (counts.get(key) ?? 0) + amount).get(key)!;
}

export function sum(numbers: Iterable<number>): number {
  let total = 0;
  for (const number of numbers) total += number;
  return total;
}

/** `Math.max(0, ...numbers)`, for a list of any length. */
export function largest(numbers: readonly number[]): number {
  return numbers.reduce((a, b) => Math.max(a, b), 0);
}

/** How many items pass a test, by binary search. Those that pass must all come first. */
export function partitionPoint<T>(items: readonly T[], test: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(items[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}
