import { existsSync } from "node:fs";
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
