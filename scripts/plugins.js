// The esbuild plugins of the build.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { builtinModules } from "node:module";
import { resolve, sep } from "node:path";

const EDGE = "?edge";

/**
 * Gives `sayso/edge` its own instance of each file in api/ and resolve/, in which `NAME.edge.ts` stands for `NAME.ts`.
 * All below those is shared with the other entries, so an error or a model from one is known to the others.
 */
export const edgeFiles = {
  name: "edge-files",
  setup(build) {
    build.onResolve({ filter: /entries\/edge\.ts$/ }, ({ path }) => ({ path: resolve(path), suffix: EDGE }));
    build.onLoad({ filter: /\.ts$/ }, async ({ path, suffix }) =>
      suffix === EDGE ? { contents: await readFile(path), loader: "ts", pluginData: EDGE } : undefined,
    );
    build.onResolve({ filter: /^\..*\.js$/ }, ({ path, resolveDir, pluginData }) => {
      const file = resolve(resolveDir, path);
      if (pluginData !== EDGE || !["src/api", "src/resolve"].some((folder) => file.startsWith(resolve(folder) + sep)))
        return;
      return { path: [".edge.ts", ".ts"].map((end) => file.replace(/\.js$/, end)).find(existsSync), suffix: EDGE };
    });
  },
};

/** ESM has no `require`, so the CommonJS code that is bundled gets Node's modules from `process`. */
export const builtInsAtRunTime = {
  name: "built-ins-at-run-time",
  setup(build) {
    const filter = new RegExp(`^(node:.*|${builtinModules.join("|")})$`);
    build.onResolve({ filter }, ({ path, kind }) =>
      kind === "require-call" ? { path, namespace: "built-in" } : undefined,
    );
    build.onLoad({ filter, namespace: "built-in" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule("${path}");`,
    }));
  },
};
