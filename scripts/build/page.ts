import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { build, type BuildOptions } from "esbuild";
import { SURVEY_SLOT } from "../../src/report/page.js";
import { thirdPartyNotices } from "./notices.js";

const MAX_PAGE_BYTES = 2_000_000;

interface Bundle {
  readonly text: string;
  readonly inputs: readonly string[];
}

/** Writes the empty page as one file. Returns the files that went into it. */
export async function writePage(file: string): Promise<string[]> {
  // The zip library makes a URL from `import.meta.url`, for a worker that is never started.
  const worker = await bundle("src/web/worker/main.ts", { "import.meta.url": "undefined" });
  const script = await bundle("src/web/main.tsx", { WORKER_SOURCE: JSON.stringify(worker.text) });
  const style = await bundle("src/web/styles/main.css");
  const inputs = [worker, script, style].flatMap((part) => part.inputs);

  // With no `connect-src`, nothing in the page or in its worker can reach the network.
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script.text)} 'wasm-unsafe-eval'`,
    `style-src ${hashOf(style.text)}`,
    "worker-src blob:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const page = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>ptx-header</title>
<style>${inline(style.text)}</style>
</head>
<body>
<div id="app"></div>
<noscript>This page needs JavaScript. It makes no network request.</noscript>
${SURVEY_SLOT}
<script>${inline(script.text)}</script>
<script type="text/plain" id="third-party-notices">
${inline(thirdPartyNotices(inputs))}</script>
</body>
</html>
`;
  const size = Buffer.byteLength(page);
  if (size > MAX_PAGE_BYTES) throw new Error(`the page has ${size} bytes, which is too many`);
  writeFileSync(file, page);
  return inputs;
}

async function bundle(entry: string, define: BuildOptions["define"] = {}): Promise<Bundle> {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    define,
    bundle: true,
    minify: true,
    target: "es2023",
    loader: { ".ptx": "text" },
    write: false,
    metafile: true,
    logLevel: "warning",
  });
  return { text: outputFiles[0]!.text, inputs: Object.keys(metafile.inputs) };
}

/** HTML has no escapes inside a script or a style, so the text must not look like markup. */
function inline(text: string): string {
  const markup = /<\/(?:script|style)|<!--/i.exec(text);
  if (markup) throw new Error(`a part of the page contains ${markup[0]}`);
  return text;
}

function hashOf(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
