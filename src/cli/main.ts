import { run } from "./run.js";
import { FAILED } from "./status.js";

// This stays if the run never ends, as when a plugin waits for what never comes.
process.exitCode = FAILED;
void run(process.argv.slice(2)).then((status) => (process.exitCode = status));
