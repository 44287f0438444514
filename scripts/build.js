// Bundles each entry point into dist/, since loading a few files starts much faster than loading a hundred.
import { chmodSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { fewChunks } from "./few-chunks.js";
import { writeNotices } from "./notices.js";

const entries = {
  index: "src/entries/index.ts",
  testing: "src/entries/testing.ts",
  nudge: "src/api/nudge.ts",
  learn: "src/api/learn.ts",
  langgraph: "src/frameworks/langgraph.ts",
  "ai-sdk": "src/frameworks/ai-sdk.ts",
  langchain: "src/frameworks/langchain.ts",
  cli: "src/cli/main.ts",
  "model-process": "src/models/local/process/main.ts",
  // Command Code names a mod after its file.
  sayso: "src/hosts/command-code/mod.ts",
  pi: "src/hosts/pi/extension.ts",
  opencode: "src/hosts/opencode/plugin.ts",
};

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: entries,
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  packages: "external",
  logLevel: "warning",
  metafile: true,
  plugins: [fewChunks],
});
writeNotices(metafile, "dist/NOTICES.txt");
chmodSync("dist/cli.js", 0o755);
await import("./hook-bundle.js");
await import("../web/build.js");
