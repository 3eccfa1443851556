import { spawnSync } from "node:child_process";
import {
  closeSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { run } from "../../src/cli/run.js";
import { Terminal } from "../../src/cli/terminal.js";
import { FIXTURES } from "./fixtures.js";

export const CLI = resolve("dist/cli.cjs");

/** A folder with these files in it, gone when the test is. */
export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "ptx-header-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, "latin1");
  }
  return folder;
}

/** Runs the command in this process. Arguments are split at spaces, unless they come as a list. */
export async function cli(args, { cwd = FIXTURES, input = "" } = {}) {
  const files = { stdin: input, stdout: "", stderr: "" };
  const [folder, before] = [folderWith(files), process.cwd()];
  const paths = Object.keys(files).map((name) => join(folder, name));
  const streams = paths.map((path) => openSync(path, "r+"));
  process.chdir(cwd);
  try {
    const status = await run(Array.isArray(args) ? args : args.split(" "), new Terminal(streams));
    const [, stdout, stderr] = paths.map((path) => readFileSync(path, "latin1"));
    return { status, stdout, stderr };
  } finally {
    process.chdir(before);
    streams.forEach((descriptor) => closeSync(descriptor));
  }
}

/** As `cli`, but the built command in a process of its own. */
export function spawned(args, { cwd = FIXTURES, input = "", node = [] } = {}) {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [...node, CLI, ...(Array.isArray(args) ? args : args.split(" "))],
    {
      cwd,
      input: Buffer.from(input, "latin1"),
      encoding: "latin1",
      maxBuffer: 2 ** 30,
    },
  );
  return { status, stdout, stderr };
}

/** Runs a line of shell, in which `ph` is the built command. */
export function shell(script, { cwd = FIXTURES } = {}) {
  const { status, stdout, stderr } = spawnSync(
    "bash",
    ["-c", `ph() { "$NODE" "$CLI" "$@"; }; ${script}`],
    { cwd, encoding: "latin1", env: { ...process.env, NODE: process.execPath, CLI } },
  );
  return { status, stdout, stderr };
}

/** The first entry of a command's JSON, with its exit status. */
export async function jsonOf(args, options) {
  const { status, stdout } = await cli(
    [...(Array.isArray(args) ? args : args.split(" ")), "--format", "json"],
    options,
  );
  return { status, ...JSON.parse(stdout)[0] };
}

/** The exit status of each command. They run in turn, since they share the working folder. */
export async function statusesOf(commands, options) {
  const statuses = [];
  for (const command of commands) statuses.push((await cli(command, options)).status);
  return statuses;
}
