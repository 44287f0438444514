// The package as a mod of Command Code, which names a mod after its file. `cmd mods add` clones a repository and
// installs its dependencies, but builds nothing, so such a clone is built when it is first loaded, and after an update.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const stamp = join(root, "dist/commit.txt");
const run = (program, ...args) => execFileSync(program, args, { cwd: root, encoding: "utf8", stdio: "pipe" });

function build() {
  // The page is the last thing that a whole build makes.
  if (existsSync(join(root, "dist/web"))) return;
  const commit = existsSync(join(root, ".git")) ? run("git", "rev-parse", "HEAD") : "";
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === commit) return;
  run(process.execPath, "scripts/build.js", "--no-page");
  writeFileSync(stamp, commit);
}

export default async function sayso(cmd) {
  build();
  (await import(pathToFileURL(join(root, "dist/sayso.js")).href)).default(cmd);
}
