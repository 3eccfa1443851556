import { failUncaught } from "./plugins.js";
import { run } from "./run.js";
import { FAILED } from "./status.js";
import { Terminal } from "./terminal.js";

/** How long a plugin's timers may still run, and fail, once the work is done. */
const GRACE_MILLISECONDS = 1000;

const terminal = new Terminal([0, 1, 2]);

process.on("uncaughtException", (failure) => {
  failUncaught(terminal, failure);
  process.exit(FAILED);
});

// This stays if the run never ends.
process.exitCode = FAILED;
void run(process.argv.slice(2), terminal).then((status) => {
  process.exitCode = status;
  if (terminal.plugins.length > 0) setTimeout(() => process.exit(), GRACE_MILLISECONDS).unref();
});
