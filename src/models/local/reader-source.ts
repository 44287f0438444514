import { isAbsolute, resolve } from "node:path";
import { SettingsError } from "../../core/errors.js";
import { quote } from "../../core/suggest.js";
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
