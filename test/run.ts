import { spawn } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const cli = join(root, "dist/cli.js");

/** A new empty folder, removed when the test file ends. */
export const scratchFolder = () => mkdtempSync(join(process.env.SAYSO_HOME, "scratch-"));

/** Runs a program to its end, without blocking servers that the test itself holds. */
export function run(program, args, { input = "", env = {}, cwd = root } = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {}).end(input);
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (code) => resolve({ code, ...output }));
  });
}

/** Runs the built `sayso` command. */
export const sayso = (args, options) => run(process.execPath, [cli, ...args], options);

/** Runs an ES module's source in a new process, where `import "sayso"` gives the built package. */
export const script = (source, options) => run(process.execPath, ["--input-type=module", "-e", source], options);

const npmVariables = Object.keys(process.env).filter((name) => /^npm_(?!config_registry)/.test(name));

/** For an npm that a test runs. What `npm test` exports would send it back to this repository. */
export const nestedNpmEnv = {
  ...Object.fromEntries(npmVariables.map((name) => [name, undefined])),
  npm_config_audit: "false",
  npm_config_prefer_offline: "true",
};
