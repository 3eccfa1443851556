import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { crateNotices } from "./crate-notices.js";

/** Their WebAssembly is bundled through generated/, so no input of a bundle names them. */
const WASM_PACKAGES = ["node_modules/gecko-profiler-demangle", "node_modules/zstddec"];

/** The licence of each package that some input of a bundle belongs to. */
export function thirdPartyNotices(inputs: readonly string[]): string {
  const folders = inputs.flatMap(
    (input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? [],
  );
  const notices = [...new Set([...folders, ...WASM_PACKAGES])].sort().map(noticeOf);
  return [...notices, crateNotices()].join(`\n${"-".repeat(80)}\n\n`);
}

function noticeOf(folder: string): string {
  const manifest = readFileSync(join(folder, "package.json"), "utf8");
  const { name, version, license, author } = JSON.parse(manifest) as Record<string, string>;
  const files = readdirSync(folder).filter((file) => /^(?:licen[cs]e|notice)/i.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8"));
  if (texts.length === 0 && !(license && author)) {
    throw new Error(`${name} is bundled, but states no licence`);
  }
  const stated = `By ${author}, under the ${license} licence. The package has no licence file.\n`;
  return [`${name} ${version}\n`, ...(texts.length > 0 ? texts : [stated])].join("\n");
}
