import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { readFixture } from "../support/fixtures.js";
import { folderWith } from "../support/shell.js";
import { findProgram } from "../support/find-program.js";

const STEPS = `
local function codes() return vim.tbl_map(function(each) return each.code end, vim.diagnostic.get(0)) end
vim.wait(60000, function() return #codes() > 0 end)
local before = codes()
vim.diagnostic.jump({ count = 1 })
vim.ui.select = function(items, _, choose) choose(items[1]) end
vim.lsp.buf.code_action()
vim.wait(60000, function() return #codes() == 0 end)
local hints = vim.wait(60000, function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end)
io.stdout:write(vim.json.encode({ before = before, after = codes(), hints = hints }))
vim.cmd("wq")
`;

test.each(["nvcc-kernels-sm90.ptx", "triton-saxpy-sm80.ptx"])(
  "with the lines of the manual, Neovim shows an error in %s, and fixes it",
  (name) => {
    const [, init] = /```lua\n([^]*?)```/.exec(readFileSync("docs/editors.md", "utf8"));
    const good = readFixture(`producers/${name}`);
    const bad = good.replace(/(?<=\.entry [^{]*\))(?=\s*[.{])/, " .noreturn");
    const cwd = folderWith({ "init.lua": init, "steps.lua": STEPS, "k.ptx": bad });
    symlinkSync(resolve("dist/cli.cjs"), join(cwd, "ptx-header"));
    const env = { PATH: cwd + delimiter + process.env.PATH, HOME: cwd };
    const args = [
      "--headless",
      "-u",
      "init.lua",
      "k.ptx",
      "-c",
      "autocmd VimEnter * ++nested luafile steps.lua",
    ];
    const output = execFileSync(findProgram("NVIM", "nvim"), args, {
      cwd,
      env,
      encoding: "utf8",
      timeout: 200_000,
    });
    expect(JSON.parse(output)).toEqual({
      before: ["header/misplaced-directive"],
      after: [],
      hints: true,
    });
    expect(readFileSync(join(cwd, "k.ptx"), "latin1")).toBe(good);
  },
);
