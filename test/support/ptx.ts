import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FIXTURES } from "./fixtures.js";
import { kernelsOf, parseModule } from "../../src/index.js";

export const PREAMBLE = ".version 9.0\n.target sm_90\n.address_size 64\n";

/** The one kernel of a module that has these directives. */
export function kernelWith(directives, target = "sm_90") {
  return kernelsOf(parseModule(`.version 9.0\n.target ${target}\n.entry k() ${directives} {}`))[0];
}

export function records(path) {
  return readFileSync(join(FIXTURES, path), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** A section of `cuobjdump -ptx` output: a cubin's banner, or a module under its own. */
export function dumped(arch, text = "") {
  const banner = `\nFatbin ${text ? "ptx" : "elf"} code:\n================\narch = ${arch}\nhost = linux\n`;
  return text ? `${banner}\n.version 8.8\n.target ${arch}\n${text}\n` : banner;
}

export function bytesOf(path) {
  return readFileSync(join(FIXTURES, path));
}
