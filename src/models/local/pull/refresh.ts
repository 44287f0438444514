import { predicate } from "../../../core/questions.js";
import { modelsFolder } from "../../../settings/folders.js";
import { localModel } from "../index.js";
import { readerSource } from "../reader-source.js";
import { EMBEDDERS, type EmbedderName, type HubModel } from "./pins.js";
import { provide } from "./provide.js";
import { discardDamaged } from "./pull.js";

export interface Pulled {
  folder: string;
  models: string[];
  runtime: string;
}

/** Checks the SHA-256 of every file that is there, and brings whatever is missing or damaged. */
export async function refresh({ reader, embedder }: { reader?: string; embedder?: EmbedderName }): Promise<Pulled> {
  const folder = modelsFolder();
  const wanted = new Set([readerSource(reader), EMBEDDERS.english, EMBEDDERS[embedder ?? "english"]]);
  const models = [...wanted].filter((source): source is HubModel => typeof source !== "string");
  for (const model of models) await discardDamaged(folder, model);
  const runtime = await provide(folder, models);
  // One question shows that it runs here, and makes the int8 weights, so that the folder can then be read-only.
  await localModel({ reader }).decide({ input: "Hello", questions: { answer: predicate("Is this a greeting?") } });
  return { folder, models: models.map((model) => model.repository), runtime };
}
