// Bundles the page into dist/web. The charts are a chunk of their own, so only the Trust tab loads their library.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: { page: "web/main.tsx", styles: "web/styles/index.css", index: "web/index.html", icon: "web/icon.svg" },
  outdir: "dist/web",
  loader: { ".html": "copy", ".svg": "copy" },
  tsconfig: "web/tsconfig.json",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: ["chrome120", "firefox121", "safari17.2"],
  metafile: true,
  logLevel: "warning",
});

// The bundle holds copies of other people's code, so their licences travel with it.
const packages = Object.values(metafile.outputs)
  .flatMap((output) => Object.keys(output.inputs))
  .flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
const licences = [...new Set(packages)].sort().flatMap((folder) =>
  readdirSync(folder)
    .filter((file) => /^licen[cs]e/i.test(file))
    .map((file) => `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, file), "utf8")}`),
);
writeFileSync("dist/web/licences.txt", licences.join("\n\n"));
