import { mkdir, rm, statfs } from "node:fs/promises";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { codeOf, messageOf } from "../../../core/errors.js";
import { progressBar } from "../../../text/progress-bar.js";
import { describe, download, sha256Of } from "./hub.js";
import { type HubFile, type HubModel, RUNTIME } from "./pins.js";
import { checkPlatform, copyRuntime, installRuntime } from "./runtime.js";
import { say } from "./say.js";
import { findRuntime, folderOf, missingFiles, pulledRuntime, sizeOf } from "./store.js";
import { COPY_INSTEAD, HOSTED_INSTEAD, unavailable } from "./unavailable.js";

const OTHER_FOLDER = "set SAYSO_MODELS to another folder";

interface Wanted {
  model: HubModel;
  file: HubFile;
  target: string;
}

const megabytes = (bytes: number): number => Math.ceil(bytes / 1e6);

async function takeLock(store: string): Promise<() => Promise<void>> {
  // A lock that is lost to a long pause does no harm, since nothing gets its name before its hash is checked.
  const options = { lockfilePath: join(store, "pull.lock"), stale: 8000, update: 1000, onCompromised: () => {} };
  // The library's own retries would go on after any error, a full disk too.
  for (let attempt = 0; ; attempt++) {
    try {
      return await lock(store, options);
    } catch (error) {
      if (codeOf(error) !== "ELOCKED") throw error;
      if (attempt === 0) say("waiting for another process that is fetching the embedded model");
      await new Promise((resolve) => setTimeout(resolve, 250));
    }
  }
}

async function writingTo(store: string, work: () => Promise<void>): Promise<void> {
  try {
    await mkdir(store, { recursive: true });
    const release = await takeLock(store);
    await work().finally(() => release().catch(() => {}));
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    const remedy = codeOf(error) === "ENOSPC" ? "Free some disk space" : "Make the folder writable";
    throw unavailable(`cannot store the embedded model in ${store}: ${messageOf(error)}`, remedy, OTHER_FOLDER);
  }
}

async function downloadAll(wanted: readonly Wanted[], total: number): Promise<void> {
  const bar = progressBar("sayso: weights", megabytes(total), "MB");
  let finished = 0;
  try {
    for (const { model, file, target } of wanted) {
      await download(model, file, target, (held) => bar.update(megabytes(finished + held)));
      finished += file.bytes ?? 0;
    }
  } finally {
    bar.stop();
  }
}

async function fetchMissing(store: string, models: readonly HubModel[]): Promise<void> {
  const wanted: Wanted[] = [];
  for (const model of models) {
    for (const missing of missingFiles(store, model)) {
      const file = missing.sha256 ? missing : await describe(model, missing);
      wanted.push({ model, file, target: join(folderOf(store, model), file.path) });
    }
  }
  const needsRuntime = !findRuntime(store);
  if (wanted.length === 0 && !needsRuntime) return;
  const total = wanted.reduce((sum, { file }) => sum + (file.bytes ?? 0), 0);
  const left = total - wanted.reduce((sum, { target }) => sum + (sizeOf(`${target}.partial`) ?? 0), 0);
  const onDisk = left + (needsRuntime ? RUNTIME.diskBytes : 0);
  const size = megabytes(left + (needsRuntime ? RUNTIME.downloadBytes : 0));
  say(`fetching the embedded model, once: ${size} MB to download, ${megabytes(onDisk)} MB on disk in ${store}`);
  const { bavail, bsize } = await statfs(store);
  if (bavail * bsize < onDisk) {
    const problem = `the embedded model needs ${megabytes(onDisk)} MB of disk space, and ${store} has ${megabytes(bavail * bsize)} MB`;
    throw unavailable(problem, "Free some space", OTHER_FOLDER, HOSTED_INSTEAD);
  }
  await downloadAll(wanted, total);
  if (!needsRuntime) return;
  say(`installing onnxruntime-node ${RUNTIME.version} with npm (${megabytes(RUNTIME.downloadBytes)} MB)`);
  await installRuntime(store);
}

/** Brings whatever the models folder lacks of these models and the runtime. Safe in several processes at once. */
export async function pull(store: string, models: readonly HubModel[]): Promise<void> {
  checkPlatform();
  if (/^(1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? "")) {
    const problem = `the embedded model is not all in ${store}, and HF_HUB_OFFLINE forbids fetching it`;
    throw unavailable(problem, "Unset HF_HUB_OFFLINE and run `sayso pull`", COPY_INSTEAD, HOSTED_INSTEAD);
  }
  await writingTo(store, () => fetchMissing(store, models));
}

/** Copies a project's own runtime into a models folder that has none, so that the folder works without the project. */
export async function keepRuntime(store: string, runtime: string): Promise<void> {
  if (pulledRuntime(store)) return;
  say(`copying the project's onnxruntime-node to ${store}`);
  await writingTo(store, async () => (pulledRuntime(store) ? undefined : copyRuntime(store, runtime)));
}

/** Deletes the files whose SHA-256 is not their pin's, so that they are fetched again. */
export async function discardDamaged(store: string, model: HubModel): Promise<void> {
  for (const { path, sha256 } of model.files) {
    const file = join(folderOf(store, model), path);
    if (!sha256 || sizeOf(file) === undefined || (await sha256Of(file)) === sha256) continue;
    say(`${file} has the wrong SHA-256, so it is fetched again`);
    await rm(file);
  }
}
