// Where each part of the embedded model lies in the models folder, and whether it is there.
import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { packageFile } from "../../../settings/folders.js";
import { type HubFile, type HubModel, RUNTIME } from "./pins.js";

export const folderOf = (store: string, model: HubModel): string => join(store, model.repository, model.revision);

export const runtimeFolder = (store: string): string => join(store, `onnxruntime-${RUNTIME.version}`);

export const sizeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.size;

/** A file gets its name only once its SHA-256 is checked, so the size is enough to notice a cut copy. */
export function missingFiles(store: string, model: HubModel): HubFile[] {
  return model.files.filter((file) => {
    const size = sizeOf(join(folderOf(store, model), file.path));
    return size === undefined || size !== (file.bytes ?? size);
  });
}

// The oldest release that sayso's graphs were run on. With an older one in the project, the pinned one is pulled.
const OLDEST_USABLE_MINOR = 30;

function projectRuntime(): string | undefined {
  const require = createRequire(packageFile("package.json"));
  try {
    const manifest = require.resolve("onnxruntime-node/package.json");
    const [major, minor = 0] = String(require(manifest).version).split(".").map(Number);
    return major === 1 && minor >= OLDEST_USABLE_MINOR ? dirname(manifest) : undefined;
  } catch {
    return undefined;
  }
}

/** The folder of `onnxruntime-node`: the project's own, else the one that was pulled. */
export function findRuntime(store: string): string | undefined {
  const pulled = join(runtimeFolder(store), "node_modules/onnxruntime-node");
  return projectRuntime() ?? (sizeOf(join(pulled, "package.json")) === undefined ? undefined : pulled);
}
