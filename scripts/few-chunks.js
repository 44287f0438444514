// An esbuild plugin for start-up time, which is most of what `import "sayso"` and the stop hook cost.
import { readdirSync } from "node:fs";
import { resolve } from "node:path";

// esbuild gives each set of importers a chunk of its own, and a chunk takes a millisecond to load. So the modules of
// a group are imported through one file, which keeps them in one chunk.
const GROUPS = {
  core: /src\/(core\/[\w-]+|settings\/(providers|spec|fields|endpoint|parse-json|proxy)|models\/(retry|restate|fallback|journal))\.[jt]s$/,
  settings: /src\/(settings\/(folders|files|parse|settings|stored-keys)|api\/model-choice)\.[jt]s$/,
};
// These take longer to load from node_modules than all of sayso's own start-up.
const INLINED = { "jsonc-parser": "jsonc-parser/lib/esm/main.js", "env-paths": "env-paths/index.js" };

const groupOf = (file) => Object.keys(GROUPS).find((name) => GROUPS[name].test(file.replaceAll("\\", "/")));

export const fewChunks = {
  name: "few-chunks",
  setup(build) {
    const sources = readdirSync("src", { recursive: true }).map((file) => resolve("src", file));
    build.onResolve({ filter: /^\./ }, ({ path, importer, resolveDir, namespace, kind }) => {
      const group = kind === "import-statement" && namespace === "file" && groupOf(resolve(resolveDir, path));
      return group && group !== groupOf(importer) ? { path: group, namespace: "group" } : undefined;
    });
    build.onLoad({ filter: /./, namespace: "group" }, ({ path }) => {
      const members = sources.filter((file) => groupOf(file) === path);
      return { contents: members.map((file) => `export * from ${JSON.stringify(file)};`).join("\n"), resolveDir: "." };
    });
    build.onResolve({ filter: new RegExp(`^(${Object.keys(INLINED).join("|")})$`) }, ({ path }) => ({
      path: resolve("node_modules", INLINED[path]),
    }));
    // Importing node:process reads its lazy members, stdin among them.
    build.onResolve({ filter: /^node:process$/ }, () => ({ path: "process", namespace: "global" }));
    build.onLoad({ filter: /./, namespace: "global" }, () => ({ contents: "export default process;" }));
  },
};
