import { readFileSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { codeOf, FileError, messageOf } from "../../core/errors.js";
import type { DecisionModel } from "../../core/model.js";
import { type EmbedderName, embedder } from "../local/embedder.js";
import { localModel, ZERO_SHOT } from "../local/index.js";
import { type Features, readLearnedFile } from "./file.js";
import { type Engines, modelOfEntries } from "./model.js";

export const EMBEDDER_NAMES: readonly EmbedderName[] = ["english", "multilingual"];

/** The embedded reader, as a learned file names it. */
export const READER_FEATURE = { id: ZERO_SHOT.reader, revision: ZERO_SHOT.revision, recipe: ZERO_SHOT.recipe };

function enginesFor({ embedder: wanted, reader }: Features, path: string): Engines {
  const known = EMBEDDER_NAMES.map((name) => embedder(name)).find(
    ({ id, revision, dimensions }) =>
      id === wanted.id && revision === wanted.revision && dimensions === wanted.dimensions,
  );
  if (!known) {
    throw new FileError(
      `${path} needs the embedder ${wanted.id} at ${wanted.revision}, which this sayso does not have\nUpgrade sayso, or learn the file again.`,
    );
  }
  const changed = reader && JSON.stringify(reader) !== JSON.stringify(READER_FEATURE);
  const readerWarning = `${path} was learned with another version of the reader, so answers that use it are not certified\nLearn the file again.`;
  return { embedder: known, reader: localModel(), ...(changed && { readerWarning }) };
}

function reading<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw new FileError(`cannot read ${path}: ${messageOf(error)}`);
    throw new FileError(`there is no learned file ${resolve(path)}\nCheck the path, or make it with \`sayso learn\`.`);
  }
}

const opened = new Map<string, { stamp: string; model: DecisionModel }>();

/** The model of a learned file. The file is read again only once it has changed. */
export async function learnedModel(path: string): Promise<DecisionModel> {
  const { ino, size, mtimeMs, ctimeMs } = reading(path, () => statSync(path));
  const stamp = [ino, size, mtimeMs, ctimeMs].join();
  const known = opened.get(resolve(path));
  if (known?.stamp === stamp) return known.model;
  const { features, questions } = readLearnedFile(
    new TextDecoder().decode(reading(path, () => readFileSync(path))),
    path,
  );
  const model = modelOfEntries(basename(path), questions, enginesFor(features, path));
  opened.set(resolve(path), { stamp, model });
  return model;
}
