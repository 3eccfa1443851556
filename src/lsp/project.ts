import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { openBaseline } from "../cli/baseline.js";
import { type Config, ConfigError, DEFAULT_CONFIG, ignoredBy, loadConfig } from "../cli/config.js";
import { recordBeside, slashPath } from "../cli/paths.js";
import { causeOf } from "../cli/status.js";
import type { FileResult } from "../input/file-result.js";
import type { Settings } from "../lint/settings.js";
import { Linter } from "../queries/lint.js";
import { type Accepted, LintRun } from "../queries/lint-run.js";
import type { Gpu } from "../targets/gpus.js";
import { allGpus } from "../targets/target.js";

/** The config that holds for a document. No plugin is ever loaded, so its rules are left out. */
export class Project {
  /** Set if the config is not valid. The defaults then hold. */
  readonly problem: ConfigError | undefined;
  /** Differs whenever the diagnostics may. */
  readonly state: string;
  private readonly path: string | undefined;
  private readonly config: Config;
  private readonly baseline: Accepted | undefined;

  constructor(uri: string) {
    this.path = uri.startsWith("file:") ? fileURLToPath(uri) : undefined;
    this.config = DEFAULT_CONFIG;
    try {
      if (this.path) this.config = loadConfig(undefined, undefined, dirname(this.path));
      const stored = this.config.baseline && resolve(this.config.folder, this.config.baseline);
      if (stored && existsSync(stored)) this.baseline = openBaseline(stored, false, []);
    } catch (failure) {
      this.problem =
        failure instanceof ConfigError ? failure : new ConfigError(causeOf(failure), undefined, 1);
    }
    this.state = JSON.stringify([this.config, this.baseline?.entries, this.problem?.message]);
  }

  get gpus(): Gpu[] {
    return allGpus(this.config.gpu);
  }

  /** Nothing for a file that the config ignores. */
  async lint(text: string): Promise<FileResult | undefined> {
    const { path: file, config } = this;
    if (file && (await ignoredBy(config))(file)) return undefined;
    const run = new LintRun(await Linter.create(config), this.baseline);
    const options = file
      ? { file, path: slashPath(config.folder, file), record: recordBeside(file) }
      : {};
    return (await run.add(text, options)) ?? (await run.finish()).files[0];
  }

  async settings(): Promise<Settings> {
    const { path, config } = this;
    return (await Linter.create(config)).settingsOf({ path: slashPath(config.folder, path ?? "") });
  }
}
