import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { PREAMBLE } from "../support/ptx.js";
import { cli, folderWith } from "../support/shell.js";

const project = (config) =>
  folderWith({
    "ptx-header.config.json": typeof config === "string" ? config : JSON.stringify(config),
    "src/k.ptx": `${PREAMBLE}.entry k() {}`,
    "src/vendor/bad.ptx": "nonsense",
  });
const isValid = new Ajv().compile(JSON.parse(readFileSync("config.schema.json", "utf8")));

test("the config is found upward, and flags win over it", async () => {
  const config = {
    gpu: ["A100"],
    cuda: "13.0",
    rules: { "policy/require-thread-bound": "warning" },
    ignore: ["/src/vendor/"],
  };
  const cwd = join(project(config), "src");
  const rules = async (flags) =>
    JSON.parse((await cli(`lint . --format json${flags}`, { cwd })).stdout).flatMap((file) =>
      file.diagnostics.map(({ rule }) => rule),
    );
  expect(isValid(config)).toBe(true);
  expect(await rules("")).toEqual(["arch/incompatible-target", "policy/require-thread-bound"]);
  expect(await rules(" --arch sm_90 --rule policy/require-thread-bound=off")).toEqual([]);
  expect((await cli("compat k.ptx", { cwd })).status).toBe(1);
});

test("--config names another, which may have a byte order mark", async () => {
  const cwd = folderWith({ "other.json": '\xef\xbb\xbf{ "cuda": "12.0" }' });
  expect((await cli("lint - --config other.json", { cwd, input: PREAMBLE })).stdout).toContain(
    "CUDA 12.0 reads",
  );
});

test.each([
  [{ gpus: ["H100"] }, "unknown key `gpus`; did you mean `gpu`?"],
  [{ gpu: 90 }, '"gpu": expected a string'],
  [{ cuda: 12.9 }, '"cuda": expected a string'],
  [{ arch: ["sm_73"] }, '"arch": no known toolkit'],
  [{ rules: { nope: "off" } }, '"rules": unknown rule'],
  [{ rules: { "param/name": 2 } }, '"rules": param/name can be'],
  [{ ignore: ["!a"] }, '"ignore": a pattern cannot'],
  [[], "expected a JSON object"],
])("%j is exit 2, and the schema refuses it too", async (config, message) => {
  expect(await cli("lint src", { cwd: project(config) })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect(isValid(config)).toBe(false);
});

test("broken JSON is exit 2", async () => {
  expect(await cli("lint src", { cwd: project("{,}") })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("not valid JSON"),
  });
});
