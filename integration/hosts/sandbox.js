// Hosts are other people's programs. Each runs with no network but loopback, an empty environment and a new home.
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { root, run, scratchFolder } from "../../test/run.js";
import { node22 } from "./drivers.js";

const here = fileURLToPath(new URL(".", import.meta.url));

/** Fetches Node 22, and puts sayso where only well-quoted commands can find it. Gives a function that runs a scene. */
export async function prepareSandbox() {
  const rebuilt = await run("npm", ["rebuild", "node", "--ignore-scripts=false"], { cwd: here });
  if (rebuilt.code !== 0) throw new Error(`the node package could not fetch Node 22:\n${rebuilt.stderr}`);

  const shared = scratchFolder();
  const sayso = join(shared, `it's "my" & (own) folder`, "sayso");
  for (const name of ["dist", "scripts", "package.json"])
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
