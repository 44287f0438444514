// Hosts are other people's programs. Each runs with no network but loopback, an empty environment and a new home.
import { cpSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { root, run, scratchFolder } from "../../test/run.js";
import { node22 } from "./drivers.js";

const here = fileURLToPath(new URL(".", import.meta.url));

async function must(program, args, cwd) {
  const { code, stderr } = await run(program, args, { cwd });
  if (code !== 0) throw new Error(`${program} ${args.join(" ")} failed:\n${stderr}`);
}

/** A repository of the sources, with nothing built. The sandbox reaches no registry, so it holds the dependencies too. */
export async function unbuiltRepository() {
  const folder = scratchFolder();
  for (const name of ["src", "mods", "scripts", "weights", "package.json", "package-lock.json", "tsconfig.json"])
    cpSync(join(root, name), join(folder, name), { recursive: true });
  await must("npm", ["ci", "--omit=dev", "--ignore-scripts"], folder);
  const settings = ["user.name=test", "user.email=test@example.com", "core.compression=0", "gc.auto=0"];
  for (const words of [["init"], ["add", "."], ["commit", "-qm", "All"]])
    await must("git", [...settings.flatMap((setting) => ["-c", setting]), ...words], folder);
  return folder;
}

/** Fetches Node 22, and puts sayso where only well-quoted commands can find it. Gives a function that runs a scene. */
export async function prepareSandbox() {
  await must("npm", ["rebuild", "node", "--ignore-scripts=false"], here);
  // Both lines of OpenCode name their command `opencode`, so the second has a folder of its own.
  if (!existsSync(join(here, "opencode-2/node_modules"))) await must("npm", ["ci"], join(here, "opencode-2"));

  const shared = scratchFolder();
  const sayso = join(shared, `it's "my" & (own) folder`, "sayso");
  for (const name of ["dist", "mods", "scripts", "weights", "package.json"])
    cpSync(join(root, name), join(sayso, name), { recursive: true });
  symlinkSync(join(root, "node_modules"), join(sayso, "node_modules"));
  // Copilot CLI unpacks itself here, which once is enough.
  const cache = join(shared, "cache");
  mkdirSync(cache);

  return async (scene) => {
    const unshare = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"];
    if (process.getuid() !== 0) unshare.push("--map-root-user");
    const inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", node22, join(here, "scene.js")];
    const input = JSON.stringify({ ...scene, sayso, cache, saysoNode: process.execPath, home: scratchFolder() });
    const { code, stdout, stderr } = await run(
      "env",
      ["-i", "PATH=/usr/bin:/bin:/usr/sbin:/sbin", ...unshare, ...inside],
      { input },
    );
    if (code !== 0) throw new Error(`the scene in ${scene.host} failed:\n${stderr}`);
    return JSON.parse(stdout);
  };
}
