import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { codeOf, FileError, messageOf } from "../../core/errors.js";
import type { DecisionModel } from "../../core/model.js";
import { type Embedder, type EmbedderName, embedder } from "../local/embedder.js";
import { localModel } from "../local/index.js";
import { READER } from "../local/pull/pins.js";
import { isKnown } from "../local/recipes.js";
import { type LearnedFile, readLearnedFile } from "./file.js";
import { modelOfFile } from "./model.js";

export const EMBEDDER_NAMES: readonly EmbedderName[] = ["english", "multilingual"];

/** The very embedder and reader that a file was learned with. */
export function encodersOf(file: LearnedFile): [Embedder, DecisionModel] {
  const { embedder: wanted, reader } = file.features;
  const lacking = (what: string): FileError =>
    new FileError(
      `${file.path} needs ${what}, which this sayso does not have\nUpgrade sayso, or learn the file again.`,
    );
  const known = EMBEDDER_NAMES.map((name) => embedder(name)).find(
    ({ id, revision, dimensions }) =>
      id === wanted.id && revision === wanted.revision && dimensions === wanted.dimensions,
  );
  if (!known) throw lacking(`the embedder ${wanted.id} at ${wanted.revision}`);
  if (reader && (reader.id !== READER.repository || reader.revision !== READER.revision))
    throw lacking(`the reader ${reader.id} at ${reader.revision}`);
  if (reader?.recipe.name === "adapter" && !isKnown(reader.recipe))
    throw lacking(`the reader's adapter ${reader.recipe.adapter}`);
  return [known, localModel({ recipe: reader?.recipe, asGiven: true })];
}

function reading<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw new FileError(`cannot read ${path}: ${messageOf(error)}`);
    throw new FileError(`there is no learned file ${resolve(path)}\nCheck the path, or make it with \`sayso learn\`.`);
  }
}

export const learnedText = (path: string): string => new TextDecoder().decode(reading(path, () => readFileSync(path)));

const opened = new Map<string, { stamp: string; file: LearnedFile }>();
const models = new WeakMap<LearnedFile, DecisionModel>();

/** A learned file, which is read again only once it has changed. */
export function learnedFile(path: string): LearnedFile {
  const { ino, size, mtimeMs, ctimeMs } = reading(path, () => statSync(path));
  const stamp = [ino, size, mtimeMs, ctimeMs].join();
  const known = opened.get(resolve(path));
  if (known?.stamp === stamp) return known.file;
  const file = readLearnedFile(learnedText(path), path);
  opened.set(resolve(path), { stamp, file });
  return file;
}

export async function learnedModel(path: string): Promise<DecisionModel> {
  const file = learnedFile(path);
  const model = models.get(file) ?? modelOfFile(file, ...encodersOf(file));
  models.set(file, model);
  return model;
}
