// Where each part of the embedded model lies in the models folder, and whether it is there.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { findPackage, manifestIn } from "../../../settings/find-package.js";
import { packageFile } from "../../../settings/folders.js";
import { type HubFile, type HubModel, RUNTIME } from "./pins.js";

export const folderOf = (store: string, model: HubModel): string => join(store, model.repository, model.revision);

export const runtimeFolder = (store: string, version = RUNTIME.version): string =>
  join(store, `onnxruntime-${version}`);

export const sizeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.size;

/** A file gets its name only once its SHA-256 is checked, so the size is enough to notice a cut copy. */
export function missingFiles(store: string, model: HubModel): HubFile[] {
  return model.files.filter((file) => {
    const size = sizeOf(join(folderOf(store, model), file.path));
    return size === undefined || size !== (file.bytes ?? size);
  });
}

/** Whether a release is in the package's peer range. Beside any other, the pinned one is pulled. */
function isUsable(version: unknown): boolean {
  const [major, minor = 0] = String(version).split(".").map(Number);
  return major === 1 && minor >= RUNTIME.oldestMinor;
}

function projectRuntime(): string | undefined {
  const folder = findPackage("onnxruntime-node", packageFile("."));
  return folder && isUsable(manifestIn(folder).version) ? folder : undefined;
}

/** The pinned `onnxruntime-node` in the models folder, else one that was copied there from a project. */
export function pulledRuntime(store: string): string | undefined {
  const names = existsSync(store) ? readdirSync(store) : [];
  const copied = names.flatMap((name) => /^onnxruntime-([\d.]+(?:-[\w-]+)?)$/.exec(name)?.[1] ?? []).filter(isUsable);
  return [RUNTIME.version, ...copied]
    .map((version) => join(runtimeFolder(store, version), "node_modules/onnxruntime-node"))
    .find((folder) => existsSync(join(folder, "package.json")));
}

/** The folder of `onnxruntime-node`: the project's own, else the one in the models folder. */
export const findRuntime = (store: string): string | undefined => projectRuntime() ?? pulledRuntime(store);
