import { existsSync } from "node:fs";
import { parse, quote } from "shell-quote";
import { InvalidRequestError } from "../../core/errors.js";
import { packageFile } from "../../settings/folders.js";

/** What a host is told to run. A host's PATH is often not the user's, so the paths are absolute. */
export interface Launcher {
  node: string;
  /** The path of a built file, such as `cli.js`. */
  built(name: string): string;
  windows: boolean;
}

/** Homebrew deletes a version's folder at each upgrade, and keeps a link that lasts. */
function lastingNode(): string {
  const linked = process.execPath.replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/");
  return existsSync(linked) ? linked : process.execPath;
}

export const thisLauncher = (): Launcher => ({
  node: lastingNode(),
  built: (name) => packageFile(`dist/${name}`),
  windows: process.platform === "win32",
});

const RUNNER_CACHE = /[\\/](?:_npx|pnpm(?:-cache)?[\\/]dlx|dlx-\d+|bunx-\d+-[^\\/]+)[\\/]/;

/** Refuses paths that a package runner may delete at any time. */
export function checkLasting({ node, built }: Launcher): void {
  const cached = [built("cli.js"), node].find((path) => RUNNER_CACHE.test(path));
  if (cached === undefined) return;
  throw new InvalidRequestError(
    `${cached} is in the cache of npx or a runner like it, so a hook would break when that is cleared\n` +
      "Install sayso for good (npm install -g . in a clone), and run sayso install without npx.",
  );
}

export const mcpServer = ({ node, built }: Launcher): { command: string; args: string[] } => ({
  command: node,
  args: [built("cli.js"), "mcp"],
});

/** The hook's command, for sh or for PowerShell, which needs `&` to run a quoted path and takes ’ for '. */
export function hookCommand({ node, built, windows }: Launcher): string {
  const paths = [node, built("cli.js")];
  if (!windows) return quote([...paths, "hook"]);
  return `& ${paths.map((path) => `'${path.replace(/['‘’‚‛]/g, "$&$&")}'`).join(" ")} hook`;
}

/** The words of a command of either kind. */
export function commandWords(command: string): string[] {
  if (!command.startsWith("& ")) return parse(command, process.env).filter((word) => typeof word === "string");
  const words = command.slice(2).match(/'(?:[^']|'')*'|\S+/g) ?? [];
  return words.map((word) => word.replace(/^'|'$/g, "").replace(/(['‘’‚‛])\1/g, "$1"));
}
