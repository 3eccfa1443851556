import type { HostProblem, HostSide, Installer } from "../../model/host.js";
import { knownLibrary, partsOfName } from "../../targets/cuda-libraries.js";
import type { FrameworkName } from "../../targets/frameworks.js";
import { folderOf } from "../../text/path.js";
import { clip, printable } from "../../text/phrase.js";

export interface Subject extends Pick<HostSide, "installer"> {
  readonly name: string;
  readonly version: string | null;
}

export interface Words {
  readonly why: string;
  readonly fix: string;
}

/** Each installer's command, before the package. */
const COMMANDS: Readonly<
  Record<Installer, Record<"install" | "upgrade" | "reinstall" | "remove", string>>
> = {
  pip: {
    install: "pip install",
    upgrade: "pip install --upgrade",
    reinstall: "pip install --force-reinstall --no-deps",
    remove: "pip uninstall",
  },
  uv: {
    install: "uv pip install",
    upgrade: "uv pip install --upgrade",
    reinstall: "uv pip install --reinstall --no-deps",
    remove: "uv pip uninstall",
  },
  conda: {
    install: "conda install",
    upgrade: "conda update",
    reinstall: "conda install --force-reinstall",
    remove: "conda remove",
  },
};

/** ": `pip install x`", or nothing if the installer is not known or a shell would not take the name as it is. */
function command(
  { installer }: Subject,
  action: keyof (typeof COMMANDS)["pip"],
  what: string | false | undefined,
): string {
  if (!installer || !what || !/^\w[\w.+=*[\]-]*$/.test(what)) return "";
  return `: \`${COMMANDS[installer][action]} ${/[*[]/.test(what) ? `"${what}"` : what}\``;
}

/** Sources: each framework's install guide. Which index has torch for which CUDA changes, so its own page says. */
const CUDA_BUILDS: Readonly<Record<FrameworkName, (subject: Subject) => string>> = {
  torch: (it) =>
    `Remove it${command(it, "remove", it.name)}. Then install a CUDA build as https://pytorch.org/get-started/locally/ says.`,
  tensorflow: (it) =>
    `Remove it${command(it, "remove", it.name)}. Then install the CUDA build${command(it, "install", "tensorflow[and-cuda]")}.`,
  jax: (it) =>
    `Install its CUDA plug-in${command(it, "install", `jax[cuda12]${it.version ? `==${it.version.split("+")[0]}` : ""}`)}.`,
  onnxruntime: (it) =>
    `Remove it${command(it, "remove", it.name)}. Then install onnxruntime-gpu${command(it, "reinstall", "onnxruntime-gpu")}.`,
  conda: (it) =>
    `Install its CUDA build${command(it, "install", `${it.name === "torch" ? "pytorch" : it.name}=*=*cuda*`)}.`,
};

export function describeHostProblem(problem: HostProblem, subject: Subject): Words {
  const { name, version, installer } = subject;
  switch (problem.kind) {
    case "cpu-build": {
      const { framework, isForOtherGpus, neededBy } = problem;
      const what = isForOtherGpus ? "a build for another maker's GPUs" : "a CPU build";
      return {
        why: `it is ${what}, without CUDA${neededBy ? `, and ${printable(neededBy)} needs the CUDA build` : ""}`,
        fix: CUDA_BUILDS[installer === "conda" ? "conda" : framework](subject),
      };
    }
    case "gone":
    case "cut-short": {
      const pinned =
        version === null ? name : `${name}${installer === "conda" ? "=" : "=="}${version}`;
      const index = version?.includes("+") ? ", from the index that it came from" : "";
      return {
        why: `its list of files has \`${printable(problem.path)}\`, which is ${problem.kind === "gone" ? "gone" : "cut short"}`,
        fix: `Install it again${index}${command(subject, "reinstall", pinned)}.`,
      };
    }
    case "unseen":
      return {
        why: `\`${printable(problem.path)}\` is not among these files. It may be behind a link, or in another folder`,
        fix: ON_THE_MACHINE,
      };
    case "not-seen":
      return {
        why: `it needs ${printable(problem.needs)}, which is not in the environment. The system may have it`,
        fix: ON_THE_MACHINE,
      };
    case "not-found":
      return notFound(problem, subject);
    case "lacks-symbol":
      return wrongCopy(problem, subject);
  }
}

const ON_THE_MACHINE = "Run `ptx-header doctor` on the machine that has the environment.";

function notFound(
  { needs, near, cuda }: HostProblem & { kind: "not-found" | "not-seen" },
  subject: Subject,
): Words {
  const known = knownLibrary(needs)!;
  const why = `it needs ${printable(needs)}, which the loader cannot find${near ? `; the environment has ${printable(near)}` : ""}`;
  if (known.of) {
    return {
      why,
      fix: `Install the ${needs.includes("cuda") ? "CUDA build" : "version"} of ${known.of} that it was built for.`,
    };
  }
  const { major } = partsOfName(needs)!;
  if (near) {
    const isNewer = (partsOfName(near)!.major ?? 0) > (major ?? 0);
    return {
      why,
      fix: `Install a version that is built for ${printable(near)}${command(subject, "upgrade", isNewer && subject.name)}.`,
    };
  }
  const wheel =
    cuda && known.wheel && known.wheel + (cuda < 13 || known.keepsSuffix ? `-cu${cuda}` : "");
  const pin =
    known.conda === "cudnn" && major
      ? subject.installer === "conda"
        ? `=${major}`
        : `==${major}.*`
      : "";
  const name = subject.installer === "conda" ? known.conda : wheel;
  const path =
    subject.installer === "conda" ? "" : " If it is installed, add its folder to LD_LIBRARY_PATH.";
  return {
    why,
    fix: `Install that library${command(subject, "install", !!name && name + pin)}.${path}`,
  };
}

function wrongCopy(
  { needs, symbol, found, owner, isShadowed }: HostProblem & { kind: "lacks-symbol" },
  subject: Subject,
): Words {
  const { of: framework } = knownLibrary(needs)!;
  const lacks = `lacks \`${printable(clip(symbol, 80))}\``;
  const why =
    framework && !isShadowed
      ? `it was built for another ${framework}: this one ${lacks}`
      : `the loader finds \`${printable(found)}\`, which ${lacks}`;
  if (owner === undefined) {
    const folder = `\`${printable(folderOf(found))}\``;
    return {
      why,
      fix: isShadowed
        ? `Take ${folder} out of LD_LIBRARY_PATH, so that the environment's own copy is found.`
        : `Install a newer ${printable(needs)} than that in ${folder}.`,
    };
  }
  return {
    why,
    fix: framework
      ? `Install a version that is built for this ${framework}, or build it again.`
      : `Install a newer ${printable(owner)}${command(subject, "upgrade", owner)}.`,
  };
}

/** For what may do no harm. */
export function describeDoubt(problem: HostProblem, subject: Subject): string {
  const name = printable(subject.name);
  const { why } = describeHostProblem(problem, subject);
  if (problem.kind === "cpu-build") return `${name} does not use the GPU: ${why}.`;
  const harmless =
    problem.kind === "lacks-symbol"
      ? "That does no harm if a framework loads the environment's own copy first."
      : "Nothing shows that it uses CUDA.";
  return `${name}: ${why}. ${harmless}`;
}
