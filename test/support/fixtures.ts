import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const FIXTURES = fileURLToPath(new URL("../../fixtures", import.meta.url));

/** Every PTX input, by its path below fixtures/. */
export function ptxFixtures(): string[] {
  return ["headers", "producers", "as-saved", "reports"].flatMap((folder) =>
    readdirSync(join(FIXTURES, folder))
      .sort()
      .map((name) => `${folder}/${name}`),
  );
}

export function readFixture(path: string): string {
  return readFileSync(join(FIXTURES, path), "latin1");
}
