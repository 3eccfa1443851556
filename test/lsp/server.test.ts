import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { DIRECTIVES } from "../../grammar/keywords.js";
import { DOT_WORDS } from "../../grammar/tokens.js";
import { textMateGrammar } from "../../scripts/vscode/grammar.js";
import { completionsAt } from "../../src/queries/editor/completion.js";
import { cursorAt, partsOf } from "../../src/queries/editor/document.js";
import { referencesOf } from "../../src/queries/editor/navigation.js";
import { readFixture } from "../support/fixtures.js";
import { Client } from "../support/lsp-client.js";
import { cli, folderWith } from "../support/shell.js";

const TOP = ".version 8.0\n.target sm_80\n.address_size 64\n";
const CONFIG = "ptx-header.config.json";
const CALLS = `${TOP}.func (.param .b32 sum) _Z3addii(.param .b32 left, .param .b32 right)
{
  ret;
}
.visible .entry _Z5scalePfi(.param .u32 count, .param .u64 data) .maxntid 512 .minnctapersm 2
{
  .param .b32 r, a, b;
  ld.param.u32 %r1, [count];
  call (r), _Z3addii, (a, b);
}
`;

async function editor(text, files = {}, options = {}) {
  const folder = folderWith(files);
  const client = new Client(folder);
  onTestFinished(async () => expect(await client.close()).toBe(0));
  const document = TextDocument.create(client.uri, "ptx", 1, text);
  const at = (part, after = 0) => ({
    position: document.positionAt(text.lastIndexOf(part) + after),
  });
  const whole = { start: { line: 0, character: 0 }, end: document.positionAt(text.length) };
  const applied = (edits) =>
    TextDocument.applyEdits(document, edits.changes?.[client.uri] ?? edits);
  return {
    client,
    folder,
    document,
    at,
    whole,
    applied,
    diagnostics: await client.open(text, options),
  };
}

const codes = (diagnostics) => diagnostics.map(({ code }) => code);

test.each(["\n", "\r\n"])(
  "an error has its place and its fix, with %j and an emoji",
  async (eol) => {
    const text = `${TOP}/* \u{1f680} \r */ /* \u{1f680} */ .func f() .maxntid 256 {}\n`.replaceAll(
      "\n",
      eol,
    );
    const { client, document, diagnostics, applied } = await editor(text);
    const found = diagnostics.find(({ code }) => code === "header/misplaced-directive");
    expect(document.getText(found.range)).toBe(".maxntid 256");
    const actions = await client.ask("codeAction", {
      range: found.range,
      context: { diagnostics: [] },
    });
    await client.change({
      text: applied(actions.find(({ diagnostics: [own] = [] }) => own?.code === found.code).edit),
    });
    expect(codes(await client.diagnostics())).not.toContain(found.code);
  },
);

test("fix all and formatting are those of the command", async () => {
  const text = `${TOP}.entry a(.param .u32 x,.param .u32 y) .maxntid 32 .maxntid 64 {}\n.entry b() .maxnreg 32 .maxnreg 32 {}\n`;
  const { client, folder, whole, applied } = await editor(text, { "fixed.ptx": text });
  const [action] = await client.ask("codeAction", {
    range: whole,
    context: { diagnostics: [], only: ["source.fixAll"] },
  });
  expect(applied(await client.ask("formatting", { options: {} }))).toBe(
    (await cli("format fixed.ptx", { cwd: folder })).stdout,
  );
  await cli("lint fixed.ptx --fix", { cwd: folder });
  expect(applied(action.edit)).not.toBe(text);
  expect(applied(action.edit)).toBe(readFileSync(join(folder, "fixed.ptx"), "latin1"));
});

test("hover, hints and navigation", async () => {
  const { client, document, at, whole, applied } = await editor(CALLS, {
    [CONFIG]: '{ "gpu": ["A100", "T4"] }',
  });
  const hover = async (part) => (await client.ask("hover", at(part, 1))).contents.value;
  expect(await hover("_Z5scale")).toMatchInlineSnapshot(`
    "\`scale(float*, int)\`

    - Block: max 512
    - Register budget: 64 on sm_80
    - Parameters: 16 B

    Occupancy if a thread uses its whole budget:

    - 8.0 (A100): 50%, with 64 registers
    - 7.5 (T4): the module does not load"
  `);
  expect(await hover(".minnctapersm")).toMatch(/fit on an SM[^]*ISA 2.0/);
  expect(await hover("_Z3addii")).toContain("`add(int, int)`");
  expect(await client.ask("hover", at("ld.param", 4))).toBe(null);
  expect((await client.ask("inlayHint", { range: whole })).map(({ label }) => label)).toEqual([
    "offset 0",
    "offset 8",
    "left:",
    "right:",
  ]);
  expect((await client.ask("documentSymbol")).map(({ name }) => name)).toEqual([
    "add(int, int)",
    "scale(float*, int)",
  ]);
  expect(await client.ask("foldingRange")).toEqual([
    { startLine: 4, endLine: 5 },
    { startLine: 8, endLine: 11 },
  ]);
  expect((await client.ask("definition", at("_Z3addii"))).range.start.line).toBe(3);
  const references = await client.ask("references", {
    position: document.positionAt(CALLS.indexOf("_Z3addii")),
    context: { includeDeclaration: false },
  });
  expect(references.map(({ range }) => range.start.line)).toEqual([11]);
  const {
    signatures: [{ label, parameters }],
    activeParameter,
  } = await client.ask("signatureHelp", at("b);"));
  expect(label.slice(...parameters[activeParameter].label)).toBe(".param .b32 right");
  expect(applied(await client.ask("rename", { ...at("count"), newName: "n" }))).toBe(
    CALLS.replaceAll("count", "n"),
  );
  for (const newName of ["data", "1x", "a b", "WARP_SZ"]) {
    await expect(client.ask("rename", { ...at("count"), newName })).rejects.toThrow(newName);
  }
});

test("a name in a hover is text", async () => {
  const { client, at } = await editor(
    `${TOP}.entry _Z1kIiEv$x_(.param .u32 _a_) {}\n.entry __b__() {}`,
  );
  expect((await client.ask("hover", at("__b__"))).contents.value).toMatch(/^`__b__`\n/);
});

test.each([
  [
    ".func <add>() {}\n.entry k() { add.s32 a, b, c; @p add.s32 a, b, c; call <add>; mov.u64 a, <add>; /* add */ }",
    "add",
  ],
  [
    ".func <f>();\n.global .u64 t[1] = {<f>};\n.alias g, <f>;\n.func <f>() {}\n.entry k(.param .u32 f) { ld.param.u32 a, [f]; }",
    "f",
  ],
  [
    ".func <f>() {}\n.entry k() { { .reg .b32 f; mov.b32 {f, a}, b; } call <f>; { bra f; f: ret; } }",
    "f",
  ],
  [
    ".entry k(.param .u32 <p>) { ld.param.u32 a, [<p>+4]; { .param .b32 p; call g, (p); } @<p> ret; }\n.entry j(.param .u32 p) {}",
    "p",
  ],
])("a reference is what the name means there: %s", (marked, name) => {
  const text = TOP + marked.replace(/[<>]/g, "");
  const found = referencesOf(cursorAt(partsOf(text), TOP.length + marked.indexOf("<")));
  const remarked = found.reduceRight(
    (all, { span }) => `${all.slice(0, span.start)}<${name}>${all.slice(span.end)}`,
    text,
  );
  expect(remarked).toBe(TOP + marked);
});

const offered = (text) => {
  const parts = partsOf(text.replace("|", ""));
  return completionsAt(cursorAt(parts, text.indexOf("|"))).map(({ word }) => word);
};

test.each([
  [`${TOP}.entry k() .|`, [".maxntid", ".reqntid", ".minnctapersm", ".maxnreg", ".pragma"]],
  [`${TOP}.entry k() .max| .reqntid 32 .maxnreg 32 {}`, [".minnctapersm", ".pragma"]],
  [`${TOP}.func f() .|\n.entry k() {}`, [".noreturn"]],
  [`${TOP}.func (.reg .b32 r) f() .| {}`, []],
  [`${TOP}.entry k() .|;`, []],
  [`${TOP}.entry |`, []],
  [`${TOP}.entry k(.param .u32 a, .|`, [".param"]],
  [`${TOP}.entry k(.param .u64 .|`, [".ptr"]],
  [`${TOP}.func f() {}\n.entry k() { call (r), | }\n.func later() {}`, ["f"]],
  [`${TOP}.entry k() { add.| }`, []],
  ["|", [".version"]],
  [".version 1.1\n.target |", ["sm_10", "sm_11"]],
])("%j is completed with %j", (text, words) => {
  expect(offered(text)).toEqual(words);
});

test("each directive is offered somewhere, and the clusters' only from sm_90", () => {
  const places = [
    ".entry k() | {}",
    ".func f() | {}",
    ".entry k() .reqntid 32 .reqnctapercluster 2 | {}",
  ];
  const all = ["9.4\n.target sm_90", "2.0\n.target sm_20"].flatMap((top) =>
    places.flatMap((place) => offered(`.version ${top}\n${place}`)),
  );
  expect(new Set(all)).toEqual(new Set(Object.values(DIRECTIVES).map(({ keyword }) => keyword)));
  expect(offered(".version 9.0\n.target sm_80\n.entry k() | {}")).not.toContain(".explicitcluster");
});

test("every question has an answer wherever a file is cut", async () => {
  const { client, whole } = await editor("");
  const source =
    readFixture("producers/nvcc-kernels-sm90.ptx").slice(0, 1500) + CALLS.slice(TOP.length);
  for (let end = 0; end < source.length; end += 37) {
    const text = `${source.slice(0, end)}\n`;
    await client.change({ text });
    const position = TextDocument.create("", "", 0, text).positionAt(end);
    const params = {
      position,
      range: { ...whole, end: position },
      context: { diagnostics: [] },
      options: {},
    };
    const methods = [
      "hover",
      "completion",
      "signatureHelp",
      "inlayHint",
      "documentSymbol",
      "foldingRange",
      "definition",
      "references",
      "codeAction",
      "formatting",
    ];
    await Promise.all(methods.map((method) => client.ask(method, params)));
  }
  expect(client.messages).toEqual([]);
});

test("the functions after a half-written header keep their symbols", async () => {
  const { client } = await editor(
    `${TOP}.entry half(.param .u64 a, .par\n.visible .entry next() {}\n`,
  );
  expect((await client.ask("documentSymbol")).map(({ name }) => name)).toContain("next");
});

test("results for an old version are dropped", async () => {
  const { client } = await editor(TOP);
  await Promise.all(
    [".entry a( {", ".entry b( {", ""].map((text) => client.change({ text: TOP + text })),
  );
  expect(await client.diagnostics()).toEqual([]);
  const versions = client.published.map(({ version }) => version);
  expect(versions).toEqual(versions.toSorted((a, b) => a - b));
});

test("a change of the config shows, an invalid one is told once, and no rule of a plugin is asked for", async () => {
  const { client, folder, diagnostics } = await editor(`${TOP}.entry k() {}`);
  expect(diagnostics).toEqual([]);
  const rules = { "policy/require-thread-bound": "error", "team/mine": "error" };
  writeFileSync(join(folder, CONFIG), JSON.stringify({ overrides: [{ files: ["k.ptx"], rules }] }));
  await expect
    .poll(async () => codes(await client.diagnostics()), { timeout: 60_000 })
    .toEqual(["policy/require-thread-bound"]);
  writeFileSync(join(folder, CONFIG), '{\n  "gpu": "A100",\n  "ptxas": "./evil"\n}');
  for (const name of ["a", "b"]) {
    await client.change({ text: `${TOP}.entry ${name}() {}` });
    expect(await client.diagnostics()).toEqual([]);
  }
  expect(client.messages).toEqual([expect.stringMatching(/unknown key `ptxas`.*line 3/)]);
  expect(client.published.filter(({ uri }) => uri.endsWith(CONFIG))).toMatchObject([
    { diagnostics: [{ range: { start: { line: 2 } } }] },
  ]);
});

test("the user's ptxas runs on save, and a relative path never does", async () => {
  const tools = folderWith({
    ptxas:
      "#!/bin/sh\necho 'ptxas module.ptx, line 5; error   : Not a name of any known instruction' >&2; exit 255\n",
  });
  chmodSync(join(tools, "ptxas"), 0o755);
  const { client } = await editor(
    `${TOP}.entry k() {\n  nonsense;\n}`,
    {},
    { ptxas: join(tools, "ptxas") },
  );
  await client.notify("didSave");
  await expect
    .poll(() => client.diagnostics(), { timeout: 60_000 })
    .toMatchObject([{ source: "ptxas", range: { start: { line: 4 } } }]);
  await client.connection.sendNotification("workspace/didChangeConfiguration", {
    settings: { "ptx-header": { ptxas: "./ptxas" } },
  });
  await client.notify("didSave");
  await expect
    .poll(() => client.messages, { timeout: 60_000 })
    .toEqual([expect.stringContaining("must be absolute")]);
});

test("a book in PreTeXt is left alone, and a text that is too large is told once", async () => {
  const { client, diagnostics } = await editor('<?xml version="1.0"?>\n<pretext/>');
  expect([
    diagnostics,
    await client.ask("completion", { position: { line: 0, character: 0 } }),
  ]).toEqual([[], null]);
  for (const more of [1, 2]) {
    await client.change({ text: "x".repeat(20_000_000 + more) });
    expect(await client.diagnostics()).toEqual([]);
  }
  expect(client.messages).toEqual([expect.stringContaining("20 million")]);
});

test("the TextMate grammar colours every word of the lexer", () => {
  const patterns = textMateGrammar().patterns.filter(({ name }) =>
    /^(?:storage|keyword\.other)/.test(name),
  );
  const isColoured = (word) => patterns.some(({ match }) => new RegExp(`^${match}$`).test(word));
  expect(DOT_WORDS.filter((word) => !isColoured(word))).toEqual([]);
  expect(isColoured(".maxntidx")).toBe(false);
});
