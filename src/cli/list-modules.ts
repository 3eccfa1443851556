import { FileReport } from "../report/file-report.js";
import { JsonStream } from "../report/json.js";
import type { PtxModule } from "../syntax/ast.js";
import type { Config } from "./config.js";
import { forEachFile } from "./inputs.js";
import { forEachModule } from "./read.js";
import { FINDINGS, raiseStatus } from "./status.js";
import { print } from "./terminal.js";

/** Prints JSON with one entry a file, whose list under `key` is written as each module is read. */
export async function printJsonByModule(
  inputs: readonly string[],
  config: Config,
  key: string,
  itemsOf: (module: PtxModule) => readonly unknown[],
): Promise<void> {
  const json = new JsonStream(key);
  await forEachFile(inputs, config, async (file) => {
    let report: FileReport | undefined;
    try {
      await forEachModule(file, async (module) => {
        // Not before, so that a file that cannot be opened has no entry.
        if (!report) await print(json.beginFile(file));
        report = (report ?? new FileReport(file)).addReadingFaults(module);
        if (report.counts.error > 0) raiseStatus(FINDINGS);
        await print(json.items(itemsOf(module)));
      });
    } finally {
      if (report) await print(json.endFile(report));
    }
  });
  await print(json.end());
}
