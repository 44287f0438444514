import { mkdirSync, rmSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";

/** Imports a script that imports sayso's TypeScript source, which Node 20 cannot do by itself. */
export async function loadSource(url) {
  const folder = fileURLToPath(new URL("../.scratch/", import.meta.url));
  const outfile = `${folder}script-${crypto.randomUUID()}.js`;
  mkdirSync(folder, { recursive: true });
  await build({
    entryPoints: [fileURLToPath(url)],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
  });
  return import(pathToFileURL(outfile)).finally(() => rmSync(outfile));
}
