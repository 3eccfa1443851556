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
    for (const item of next(user)) {
      if (!users.has(item)) users.set(item, []);
      users.get(item)!.push(user);
    }
  }
  return closure(all.filter(isWanted), (item) => users.get(item) ?? []);
}
