import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Subject {
  readonly name: string;
  /** Arguments for Node, or else a whole command for the shell. */
  readonly run: readonly string[] | string;
  /** A shell command whose output is piped in. */
  readonly feed?: string;
}

export interface Measurement {
  readonly name: string;
  readonly milliseconds: number;
  readonly fastest: number;
  readonly slowest: number;
  readonly peakMB: number | undefined;
}

export const scratch = mkdtempSync(join(tmpdir(), "ptx-header-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

const PEAK = join(scratch, "peak");
const REPORTER = join(scratch, "reporter.cjs");
writeFileSync(
  REPORTER,
  `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(PEAK)}, String(process.resourceUsage().maxRSS)))`,
);

// Node reads these certificates at start, which would be timed too.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

/**
 * Through a shell, whose small size the child then starts from: a forked process inherits its
 * parent's peak.
 */
function once({ run, feed }: Subject, nodeFlags: readonly string[] = []): number {
  const [script, args] =
    typeof run === "string"
      ? [run, []]
      : [`${feed ? `${feed} | ` : ""}"$@"; exit $?`, [process.execPath, ...nodeFlags, ...run]];
  const started = performance.now();
  const { status, stderr } = spawnSync("sh", ["-c", script, "sh", ...args], {
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0 && status !== 1) {
    throw new Error(`${script} ${args.join(" ")} failed: ${stderr.toString()}`);
  }
  return performance.now() - started;
}

/** The median of some rounds, taken in turn so that all subjects share the machine's noise. */
export function measure(subjects: readonly Subject[], rounds: number): Measurement[] {
  // This run also warms the file cache.
  const peaks = subjects.map((subject) => {
    once(subject, ["--require", REPORTER]);
    return typeof subject.run === "string" ? undefined : Number(readFileSync(PEAK, "utf8")) / 1024;
  });
  const times = Array.from({ length: rounds }, () => subjects.map((subject) => once(subject)));
  return subjects.map(({ name }, index) => {
    const sorted = times.map((round) => round[index]!).sort((a, b) => a - b);
    return {
      name,
      milliseconds: sorted[rounds >> 1]!,
      fastest: sorted[0]!,
      slowest: sorted.at(-1)!,
      peakMB: peaks[index],
    };
  });
}
