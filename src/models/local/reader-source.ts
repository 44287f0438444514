import { hash } from "node:crypto";
import { isAbsolute, join, resolve } from "node:path";
import { messageOf, SettingsError } from "../../core/errors.js";
import { quote } from "../../core/suggest.js";
import { bytesOf, openSafetensors } from "./engine/safetensors.js";
import type { ReaderSource } from "./protocol.js";
import { READER } from "./pull/pins.js";

/** The reader that the part of a spec after `local/` names. */
export function readerSource(name: string | undefined): ReaderSource {
  if (name === undefined || name === READER.repository) return READER;
  if (/^\.\.?([/\\]|$)/.test(name) || isAbsolute(name)) return resolve(name);
  if (!/^\w[\w.-]*\/\w[\w.-]*$/.test(name)) {
    throw new SettingsError(
      `${quote(`local/${name}`)} names no reader\nUse local, local/OWNER/NAME for one on the hub, or local/./FOLDER.`,
    );
  }
  return { repository: name, revision: "main", files: READER.files.map(({ path }) => ({ path })) };
}

/** Tells apart the readers that one folder may hold over time. Any further training changes the last layer. */
export function revisionOfFolder(folder: string): string {
  try {
    const weights = openSafetensors(join(folder, "model.safetensors"));
    return hash("sha256", bytesOf(weights.tensor("classifier.weight"))).slice(0, 12);
  } catch (error) {
    throw new SettingsError(
      `there is no reader in ${folder}: ${messageOf(error)}\nName the folder of a DeBERTa-v3 entailment model, with config.json, tokenizer.json and model.safetensors.`,
    );
  }
}
