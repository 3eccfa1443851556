import { readFileSync, writeFileSync } from "node:fs";
import { basename, extname } from "node:path";
import { TextReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import { build } from "esbuild";
import extension from "../../editors/vscode/manifest.json" with { type: "json" };
import manifest from "../../package.json" with { type: "json" };
import { thirdPartyNotices } from "../build/notices.js";
import { textMateGrammar } from "./grammar.js";

// Writes the extension, with its server inside. A .vsix is a zip with two manifests of its own.

const { name, publisher, displayName, description, engines } = extension;
const { version } = manifest;

const { outputFiles, metafile } = await build({
  entryPoints: ["editors/vscode/extension.ts", "editors/vscode/server.ts"],
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  define: { "import.meta.url": "undefined" },
  outdir: "extension",
  outExtension: { ".js": ".cjs" },
  write: false,
  metafile: true,
});

const copied = [
  "editors/vscode/language-configuration.json",
  "editors/vscode/README.md",
  "config.schema.json",
];
const files: Record<string, string> = {
  ...Object.fromEntries(outputFiles.map(({ path, text }) => [basename(path), text])),
  ...Object.fromEntries(copied.map((path) => [basename(path), readFileSync(path, "utf8")])),
  "package.json": JSON.stringify({ ...extension, version }, null, 2),
  "ptx.tmLanguage.json": JSON.stringify(textMateGrammar(), null, 2),
  "LICENSE.txt": readFileSync("LICENSE", "utf8"),
  "THIRD-PARTY-NOTICES.txt": thirdPartyNotices(Object.keys(metafile.inputs)),
};

const endings = new Set([".vsixmanifest", ...Object.keys(files).map((file) => extname(file))]);
const members = {
  "[Content_Types].xml": `<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
${[...endings].map((ending) => `  <Default Extension="${ending}" ContentType="text/plain"/>`).join("\n")}
</Types>`,
  "extension.vsixmanifest": `<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${name}" Version="${version}" Publisher="${publisher}"/>
    <DisplayName>${displayName}</DisplayName>
    <Description>${description}</Description>
    <Properties><Property Id="Microsoft.VisualStudio.Code.Engine" Value="${engines.vscode}"/></Properties>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Assets><Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/></Assets>
</PackageManifest>`,
  ...Object.fromEntries(Object.entries(files).map(([file, text]) => [`extension/${file}`, text])),
};

const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
for (const [path, text] of Object.entries(members)) await zip.add(path, new TextReader(text));
writeFileSync(`${name}.vsix`, await zip.close());
console.log(`wrote ${name}.vsix`);
