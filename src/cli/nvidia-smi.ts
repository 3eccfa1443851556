import type { Command } from "commander";
import { toGpu } from "../targets/target.js";
import { clip, quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
/** It takes a few seconds where the driver must first wake the GPUs. */
const TIMEOUT_SECONDS = 10;

/** A line for each GPU of this machine, as `--gpu` takes it. Throws a UsageError that says which flags to give. */
export async function localGpus(): Promise<string[]> {
  const fields = "name,driver_version";
  try {
    // Older drivers refuse `compute_cap`, with an exit status.
    const text = await ask(`${fields},compute_cap`).catch((failure: { code?: unknown }) =>
      typeof failure.code === "number" ? ask(fields) : Promise.reject(failure),
    );
    const lines = [...new Set(text.split(/\r?\n/).filter((line) => /, \d{3}\.\d/.test(line)))];
    if (lines.length === 0) throw new Error(text.trim() || "it lists no GPU");
    const unknown = lines.find((line) => !isGpu(line));
    if (unknown === undefined) return lines;
    throw new UsageError(`nvidia-smi lists ${quote(unknown)}, which is not known here`);
  } catch (failure) {
    throw new UsageError(
      `cannot find the GPU: ${whyNoAnswer(failure)}. Name it or its compute capability, as in --gpu 9.0 --driver 580.65.`,
    );
  }
}

async function ask(fields: string): Promise<string> {
  const { execFile } = await import("node:child_process");
  const args = [`--query-gpu=${fields}`, "--format=csv,noheader"];
  const options = {
    signal: AbortSignal.timeout(1000 * TIMEOUT_SECONDS),
    killSignal: "SIGKILL",
  } as const;
  return new Promise((resolve, reject) => {
    const child = execFile("nvidia-smi", args, options, (failure, stdout, stderr) => {
      // A process that hangs in the driver does not end even when it is killed.
      child.unref();
      if (failure) reject(Object.assign(failure, { message: `${stdout}${stderr}`.trim() }));
      else resolve(stdout);
    });
  });
}

function isGpu(line: string): boolean {
  try {
    return !!toGpu(line);
  } catch {
    return false;
  }
}

function whyNoAnswer(failure: unknown): string {
  if (failure instanceof UsageError) return failure.message;
  const { code, message } = failure as NodeJS.ErrnoException;
  if (code === "ENOENT") return "nvidia-smi is not on the PATH";
  if (code === "ABORT_ERR") return `nvidia-smi gave no answer in ${TIMEOUT_SECONDS} seconds`;
  return `nvidia-smi failed${message && ` ("${clip(message.split(/\r?\n/)[0]!, 160)}")`}`;
}

/** Puts this machine's GPUs in the place of `--gpu auto`. */
export async function expandAuto(command: Command): Promise<void> {
  const given = (command.getOptionValue("gpu") ?? []) as string[];
  if (!given.includes("auto")) return;
  const local = await localGpus();
  command.setOptionValue(
    "gpu",
    given.flatMap((gpu) => (gpu === "auto" ? local : gpu)),
  );
}
