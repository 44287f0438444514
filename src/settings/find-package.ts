import { readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";

/** The package.json in a folder; empty if there is none that can be read. */
export function manifestIn(folder: string): { name?: unknown; version?: unknown } {
  try {
    return { ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) };
  } catch {
    return {};
  }
}

/**
 * The folder of the package of this name that code in `folder` belongs to, or would import. `require.resolve` will not
 * do: bundlers rewrite it, and away from any node_modules Bun answers it by downloading whatever has the name.
 */
export function findPackage(name: string, folder: string): string | undefined {
  const found = [folder, join(folder, "node_modules", name)].find((each) => manifestIn(each).name === name);
  if (found) return realpathSync(found);
  return dirname(folder) === folder ? undefined : findPackage(name, dirname(folder));
}
