// Bundles each entry point into dist/, since loading a few files starts much faster than loading a hundred.
import { createHash } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { writeNotices } from "./notices.js";
import { builtInsAtRunTime, edgeFiles } from "./plugins.js";
import { writeRequireEntries } from "./require.js";
import { addTracingHints } from "./tracing.js";

const entries = {
  index: "src/entries/index.ts",
  edge: "src/entries/edge.ts",
  testing: "src/entries/testing.ts",
  nudge: "src/entries/nudge.ts",
  learn: "src/entries/learn.ts",
  batch: "src/entries/batch.ts",
  eval: "src/entries/eval.ts",
  langgraph: "src/frameworks/langgraph.ts",
  "ai-sdk": "src/frameworks/ai-sdk.ts",
  langchain: "src/frameworks/langchain.ts",
  // Installed hosts point at cli, sayso, pi and opencode, so those names must stay.
  cli: "src/cli/main.ts",
  "model-process": "src/models/local/process/main.ts",
  sayso: "src/hosts/command-code/mod.ts",
  pi: "src/hosts/pi/extension.ts",
  opencode: "src/hosts/opencode/plugin.ts",
};

// By this a user's bundle knows the install that it was made from. Builds from a git URL share their version.
const sources = readdirSync("src", { recursive: true }).filter((name) => /(?<!\.test)\.(ts|json)$/.test(name));
const hash = createHash("sha256");
for (const name of sources.map((each) => each.replaceAll("\\", "/")).sort())
  hash.update(readFileSync(`src/${name}`, "utf8").replaceAll("\r", ""));
const buildId = hash.digest("hex").slice(0, 16);

const bundle = (entryPoints, alias) =>
  build({
    entryPoints,
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    packages: "external",
    // Built apart, below.
    external: ["./charts.js"],
    define: { BUILD_ID: JSON.stringify(buildId) },
    // Nearly every chunk needs a part of the core. If all import the whole, it stays in one chunk.
    inject: ["src/core/ask.ts"],
    alias: {
      ...alias,
      // Every stop reads the settings, and this loads much faster from a bundle.
      "jsonc-parser": "./node_modules/jsonc-parser/lib/esm/main.js",
    },
    plugins: [edgeFiles, builtInsAtRunTime],
    logLevel: "warning",
    metafile: true,
  });

rmSync("dist", { recursive: true, force: true });
// undici is CommonJS. Left to a user's ESM bundle, it would fail at its first `require`.
const { metafile } = await bundle(entries, { "undici/index.js": "./node_modules/undici/index.js" });
// The hook runs at every stop. Built apart, it shares no code with the others, and loads half as many chunks.
await bundle({ hook: "src/cli/commands/hook.ts" });
const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
addTracingHints(
  Object.entries(exports).flatMap(([subpath, { default: file }]) => (file && subpath !== "./edge" ? [file] : [])),
);
writeRequireEntries(exports);
writeFileSync("dist/build-id.txt", buildId);
writeNotices(metafile, "dist/NOTICES.txt");
chmodSync("dist/cli.js", 0o755);
// The page and the charts need the dev dependencies, which a clone that Command Code made lacks.
if (!process.argv.includes("--no-page")) {
  await import("../web/build.js");
  // Installed whole, the libraries that draw a report's charts would be thirty times the size.
  const charts = { entryPoints: ["src/report/charts.ts"], outdir: "dist/chunks", format: "esm", target: "node20.19" };
  writeNotices(
    (await build({ ...charts, bundle: true, minify: true, metafile: true })).metafile,
    "dist/NOTICES.charts.txt",
  );
}
