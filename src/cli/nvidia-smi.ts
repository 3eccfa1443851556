import type { Command } from "commander";
import { toGpu } from "../targets/target.js";
import { clip, quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import { Terminal } from "./terminal.js";
/** It takes a few seconds where the driver must first wake the GPUs. */
const TIMEOUT_SECONDS = 10;

/** WSL has it in a folder that need not be on the PATH. */
const PROGRAMS = ["nvidia-smi", "/usr/lib/wsl/lib/nvidia-smi"];

/** A line for each GPU that a program here can use, as `--gpu` takes it. Throws a UsageError that says which flags to give. */
export async function localGpus(terminal: Terminal): Promise<string[]> {
  const fields = "name,driver_version";
  try {
    // Older drivers refuse `compute_cap`, with an exit status.
    const all = await ask(`${fields},compute_cap`).catch((failure: { code?: unknown }) =>
      typeof failure.code === "number" ? ask(fields) : Promise.reject(failure),
    );
    const lines = (await visibleOf(all, terminal)).map((line) =>
      line.replace(/,? *\[(?:N\/A|Not Supported)\]/g, "").replace(/^, */, ""),
    );
    const isLost = (line: string): boolean =>
      /\[|ERR!/.test(line) || !(/(?:^|, )\d{3}\.\d/.test(line) || isGpu(line));
    const usable = [...new Set(lines.filter((line) => !isLost(line)))];
    if (usable.length === 0) throw new Error(lines[0] ?? "it lists no GPU");
    for (const line of lines.filter(isLost)) {
      terminal.note(
        `ptx-header: warning: nvidia-smi cannot read a GPU, which is not judged: ${quote(line)}. It may be lost until the machine is restarted.`,
      );
    }
    const unknown = usable.find((line) => !isGpu(line));
    if (unknown === undefined) return usable;
    throw new UsageError(`nvidia-smi lists ${quote(unknown)}, which is not known here`);
  } catch (failure) {
    throw new UsageError(
      `cannot find the GPU: ${whyNoAnswer(failure)}. Name it or its compute capability, as in --gpu 9.0 --driver 580.65.`,
    );
  }
}

/** nvidia-smi ignores this variable. Source: the CUDA programming guide, "CUDA Environment Variables". */
async function visibleOf(lines: readonly string[], terminal: Terminal): Promise<readonly string[]> {
  const { CUDA_VISIBLE_DEVICES: list, CUDA_DEVICE_ORDER: order } = process.env;
  // A part of a GPU has an id that this query does not give.
  if (list === undefined || list.includes("MIG-")) return lines;
  const uuids = list.includes("GPU-") ? await ask("uuid") : [];
  const named = list
    .split(",")
    .map((each) => each.trim())
    .map(
      (entry) =>
        lines[
          /^\d+$/.test(entry)
            ? Number(entry)
            : uuids.findIndex((uuid) => entry.startsWith("GPU-") && uuid.startsWith(entry))
        ],
    );
  // The list ends at its first entry that names no GPU.
  const visible = named.slice(0, [...named, undefined].indexOf(undefined)) as string[];
  if (visible.length === 0) {
    throw new UsageError(`CUDA_VISIBLE_DEVICES is ${JSON.stringify(list)}, which hides every GPU`);
  }
  if (uuids.length === 0 && order !== "PCI_BUS_ID" && new Set(visible).size < new Set(lines).size) {
    terminal.note(
      "ptx-header: CUDA_VISIBLE_DEVICES is read in the order of nvidia-smi. CUDA has that order only with CUDA_DEVICE_ORDER=PCI_BUS_ID.",
    );
  }
  return visible;
}

async function ask(fields: string): Promise<string[]> {
  const { execFile } = await import("node:child_process");
  const args = [`--query-gpu=${fields}`, "--format=csv,noheader"];
  const options = {
    signal: AbortSignal.timeout(1000 * TIMEOUT_SECONDS),
    killSignal: "SIGKILL",
  } as const;
  const run = (program: string): Promise<string[]> =>
    new Promise((resolve, reject) => {
      const child = execFile(program, args, options, (failure, stdout, stderr) => {
        // A process that hangs in the driver does not end even when it is killed.
        child.unref();
        const text = failure ? stdout + stderr : stdout;
        // With one GPU lost it fails, and still lists the others.
        if (failure && !/, \d{3}\.\d|^GPU-/m.test(stdout)) {
          reject(Object.assign(failure, { message: text.trim() }));
        } else resolve(text.match(/^.*\S/gm) ?? []);
      });
    });
  return run(PROGRAMS[0]!).catch((failure: { code?: unknown }) =>
    failure.code === "ENOENT" ? run(PROGRAMS[1]!) : Promise.reject(failure),
  );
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
export async function expandAuto(command: Command, terminal: Terminal): Promise<void> {
  const given = (command.getOptionValue("gpu") ?? []) as string[];
  if (!given.includes("auto")) return;
  const local = await localGpus(terminal);
  command.setOptionValue(
    "gpu",
    given.flatMap((gpu) => (gpu === "auto" ? local : gpu)),
  );
}
