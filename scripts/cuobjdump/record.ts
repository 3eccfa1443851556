import { FIXTURES } from "../../test/support/fixtures.js";
import type { Dump } from "./dump.js";
import { dumpsOf } from "./visible.js";

// Prints fixtures/binaries/binaries.jsonl: what cuobjdump says of each fixture that is named.

for (const binary of process.argv.slice(2).sort()) {
  const all: Dump = { cubinKernels: [], ptxKernels: 0 };
  for await (const { cubinKernels, ptxKernels } of dumpsOf(`${FIXTURES}/binaries/${binary}`)) {
    all.cubinKernels.push(...cubinKernels);
    all.ptxKernels += ptxKernels;
  }
  console.log(JSON.stringify({ id: `binaries/${binary}`, binary, ...all }));
}
