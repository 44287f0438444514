// The hook runs at every stop of an agent, so it is built once more as a single script, whose compiled code V8 can
// keep. `src/cli/start/cached-hook.ts` runs it.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { fewChunks } from "./few-chunks.js";

/** V8 reads JSON much faster than it reads the same object as code. */
const jsonAsText = {
  name: "json-as-text",
  setup: (it) =>
    it.onLoad({ filter: /\.json$/ }, ({ path }) => ({
      contents: `export default JSON.parse(${JSON.stringify(readFileSync(path, "utf8"))});`,
    })),
};

const { outputFiles } = await build({
  entryPoints: ["src/cli/start/hook.ts"],
  bundle: true,
  write: false,
  minify: true,
  format: "cjs",
  platform: "node",
  target: "node20.19",
  packages: "external",
  define: { "import.meta.url": "__filename" },
  logLevel: "warning",
  plugins: [fewChunks, jsonAsText],
});
// Code from V8's cache cannot use `import()`, so it is handed a function that does.
const code = outputFiles[0].text.replaceAll(/\bimport\("/g, '__import("');
const version = createHash("sha256").update(code).digest("hex").slice(0, 16);
writeFileSync("dist/hook.script.js", `/*${version}*/(function(module,require,__filename,__import){${code}})\n`);
