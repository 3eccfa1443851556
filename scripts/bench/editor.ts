import { Client } from "../../test/support/lsp-client.js";
import { scratch } from "./measure.js";

const ROUNDS = 21;

/** Types at the start of a module, as an editor would, and prints the median wait for each answer. */
export async function reportEditor(text: string): Promise<void> {
  const client = new Client(scratch);
  await client.open(text);
  const start = { line: 0, character: 0 };
  const before = text.slice(0, text.lastIndexOf(".entry ") + ".entry ".length).split("\n");
  const position = { line: before.length - 1, character: before.at(-1)!.length };
  const steps: Record<string, () => Promise<unknown>> = {
    "a keystroke, until diagnostics": () =>
      client.change({ range: { start, end: start }, text: " " }).then(() => client.diagnostics()),
    hover: () => client.ask("hover", { position }),
  };
  const times = new Map(Object.keys(steps).map((name) => [name, [] as number[]]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, step] of Object.entries(steps)) {
      const started = performance.now();
      await step();
      times.get(name)!.push(performance.now() - started);
    }
  }
  await client.close();
  console.log(`\nThe language server, on ${(text.length / 1e6).toFixed(1)} MB`);
  for (const [name, all] of times) {
    console.log(
      `  ${name.padEnd(32)}${`${all.sort((a, b) => a - b)[ROUNDS >> 1]!.toFixed(0)} ms`.padStart(10)}`,
    );
  }
}
