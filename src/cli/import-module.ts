/** A bundle of its own: code that runs from the code cache cannot use `import()`. */
export function importModule(url: string): Promise<{ readonly default?: unknown }> {
  return import(url) as Promise<{ readonly default?: unknown }>;
}
