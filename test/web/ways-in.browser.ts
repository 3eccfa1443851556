import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { TextReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import { expect, onTestFinished, test } from "vitest";
import { FIXTURES } from "../support/fixtures.js";
import { folderWith } from "../support/shell.js";
import {
  binary,
  cellsOf,
  choose,
  click,
  countOf,
  openPage,
  PREAMBLE,
  settled,
  textOf,
} from "./browser.js";

const WHEEL = binary("demo-1.0-py3-none-linux_x86_64.whl");
const PACKED = ["pbzip2.tar.bz2", "long31.tar.zst"].map((name) => join(FIXTURES, "archives", name));

test.each([WHEEL, binary("zstd.fatbin"), binary("lz4.fatbin"), ...PACKED])(
  "a written report and the empty page agree on %s",
  async (file) => {
    const [written, empty] = [await openPage(file), await openPage()];
    await choose(empty, file);
    const rows = await cellsOf(written, "tbody tr");
    expect(rows.flat()).toContain("Yes");
    expect(await cellsOf(empty, "tbody tr")).toEqual(rows);
  },
);

test("the example opens, with its names demangled", async () => {
  const page = await openPage();
  await click(page, "button", "Try an example");
  await click(page, "link", "Kernels 4");
  await textOf(page, ".grid-body").toContain("demo::fill<float, 4>");
});

test.each([
  ["drop", "file"],
  ["paste", "file"],
  ["paste", "text"],
])("it takes a %s of a %s", async (type, what) => {
  const page = await openPage();
  await page.evaluate(
    ([type, what, text]) => {
      const data = new DataTransfer();
      if (what === "file") data.items.add(new File([text], "k.ptx"));
      else data.setData("text/plain", text);
      const init = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
      document.body.dispatchEvent(new (type === "drop" ? DragEvent : ClipboardEvent)(type, init));
    },
    [type, what, `${PREAMBLE}.entry k() {}`],
  );
  await textOf(page, "nav").toContain("Kernels 1");
  expect(await countOf(page, "textarea")).toBe(1);
});

/** A fatbin of one compressed image, which says that it expands to 4 GB. */
function tooLarge() {
  const bytes = readFileSync(binary("zstd.fatbin"));
  const entryBytes = BigInt(bytes.readUInt32LE(16 + 4)) + bytes.readBigUInt64LE(16 + 8);
  bytes.writeBigUInt64LE(entryBytes, 8);
  bytes.writeBigUInt64LE(2n ** 32n, 16 + 56);
  return bytes.subarray(0, 16 + Number(entryBytes));
}

test("a bad file gets its cause, and the next file works", async () => {
  const page = await openPage();
  for (const [bytes, cause] of [
    [readFileSync(WHEEL).subarray(0, 1000), /zip file ends inside/],
    [Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"), /neither a binary .* nor PTX/],
    ["Dear reader,\n", /\.version|expected/i],
    [tooLarge(), /4096 MB, and the limit/],
  ]) {
    await choose(page, "bad", bytes);
    await textOf(page, "[role=alert] h2").toBe("No GPU code could be read from this file");
    await textOf(page, "[role=alert] h2 + p").toMatch(cause);
    await choose(page, WHEEL);
    await textOf(page, ".gpu-table").toContain("Yes");
  }
});

test("text from a file stays text", async () => {
  const markup = "</script><img src=x id=injected>$&";
  const module = `${PREAMBLE}.entry k() .pragma "${markup}"; .minnctapersm 2 {}`;
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  await zip.add(`${markup}.ptx`, new TextReader(module));
  const name = "<img id=injected>.whl";
  const file = join(folderWith({ [name]: await zip.close() }), name);

  const [written, empty] = [await openPage(file), await openPage()];
  await choose(empty, file);
  for (const page of [written, empty]) {
    await textOf(page, "h1").toContain(name);
    for (const [hash, selector] of [
      ["gpu=T4", ".problem"],
      ["view=kernels&kernel=k", ".source"],
      ["view=diagnostics", ".excerpt"],
      [`view=kernels&kernel=${encodeURIComponent(markup)}`, "[role=alert]"],
    ]) {
      await page.evaluate((to) => (location.hash = to), hash);
      await textOf(page, selector).toContain(markup);
      await settled(page);
      expect(await countOf(page, "#injected")).toBe(0);
    }
  }
});

test("the security policy stops a request from the page and from its worker", async () => {
  let requests = 0;
  const server = createServer((_, response) => response.end(String(++requests)));
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => server.close());
  const page = await openPage(WHEEL, { allowsErrors: true });
  const url = `http://127.0.0.1:${server.address().port}/`;
  const request = (to) =>
    fetch(to, { mode: "no-cors" }).then(
      () => "sent",
      () => "refused",
    );
  expect(await page.evaluate(request, url)).toBe("refused");
  expect(await page.workers()[0].evaluate(request, url)).toBe("refused");
  expect(requests).toBe(0);
});
