import { predicate } from "../../../core/questions.js";
import { modelsFolder } from "../../../settings/folders.js";
import { embedder } from "../embedder.js";
import { localModel } from "../index.js";
import { readerSource } from "../reader-source.js";
import { EMBEDDERS, type EmbedderName, type HubModel } from "./pins.js";
import { provide } from "./provide.js";
import { discardDamaged, keepRuntime } from "./pull.js";

export interface Parts {
  /** What follows `local/` in each spec; undefined for `local` itself. */
  readers: (string | undefined)[];
  embedders: EmbedderName[];
}

export interface Pulled {
  folder: string;
  models: string[];
  runtime: string;
}

/** Checks the SHA-256 of every file that is there, and brings whatever is missing or damaged. */
export async function refresh({ readers = [undefined], embedders = [] }: Partial<Parts>): Promise<Pulled> {
  const folder = modelsFolder();
  const wanted = new Set([
    ...readers.flatMap((reader) => [readerSource(reader), EMBEDDERS.english]),
    ...embedders.map((name) => EMBEDDERS[name]),
  ]);
  const models = [...wanted].filter((source): source is HubModel => typeof source !== "string");
  for (const model of models) await discardDamaged(folder, model);
  const runtime = await provide(folder, models);
  await keepRuntime(folder, runtime);
  // One use of each shows that it runs here, and makes the int8 weights, so that the folder can then be read-only.
  for (const reader of new Set(readers))
    await localModel({ reader }).decide({ input: "Hello", questions: { answer: predicate("Is this a greeting?") } });
  for (const name of new Set(embedders)) await embedder(name).embed(["Hello"]);
  return { folder, models: models.map((model) => model.repository), runtime };
}
