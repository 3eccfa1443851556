import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";

/** The program that a variable names, or else the first of these on the PATH. */
export function findProgram(variable, ...usual) {
  const names = process.env[variable] ? [process.env[variable]] : usual;
  const found = process.env.PATH.split(delimiter)
    .flatMap((folder) => names.map((name) => resolve(folder, name)))
    .find((path) => existsSync(path));
  if (!found) throw new Error(`${names[0]} was not found. Put it on the PATH, or set ${variable}.`);
  return found;
}
