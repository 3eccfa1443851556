import type { ComponentChildren } from "preact";

/** A message of the library as a sentence: with a capital, and with what is in backticks as code. */
export function sentence(text: string): ComponentChildren {
  const parts = text.replace(/^(?!ptxas|nvcc|nvlink)[a-z]+ /, capitalized).split(/`([^`]+)`/);
  return parts.map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part));
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
