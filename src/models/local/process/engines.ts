import { messageOf, SaysoError } from "../../../core/errors.js";
import { byExample } from "../by-example.js";
import { type Embed, type OpenEmbedder, openEmbedder } from "../engine/embedder.js";
import type { Reader } from "../engine/reader.js";
import { openSafetensors } from "../engine/safetensors.js";
import type { Answerer, Jobs, Precision, ReaderSource } from "../protocol.js";
import { EMBEDDERS, type EmbedderName, READER } from "../pull/pins.js";
import { provide } from "../pull/provide.js";
import { folderOf } from "../pull/store.js";
import { unavailable } from "../pull/unavailable.js";
import { adapterFile, LATEST_ADAPTER } from "../recipes.js";

/** Opens each thing once. A failure is not remembered, so that a later call tries again. */
function opened<T>(known: Map<string, Promise<T>>, key: string, folder: string, open: () => Promise<T>): Promise<T> {
  const opening =
    known.get(key) ??
    open().catch((error) => {
      known.delete(key);
      if (error instanceof SaysoError) throw error;
      throw unavailable(
        `cannot load the model in ${folder}: ${messageOf(error)}`,
        "Run `sayso pull`, which repairs damaged files",
        "for a reader of your own, give a DeBERTa-v3 entailment model with config.json, tokenizer.json and model.safetensors",
      );
    });
  known.set(key, opening);
  return opening;
}

const embedders = new Map<string, Promise<OpenEmbedder>>();
const answerers = new Map<string, Promise<Answerer>>();
const readers = new Map<string, Promise<Reader>>();

export function embedderIn(store: string, name: EmbedderName): Promise<OpenEmbedder> {
  const folder = folderOf(store, EMBEDDERS[name]);
  return opened(embedders, folder, folder, async () =>
    openEmbedder(name, folder, await provide(store, [EMBEDDERS[name]])),
  );
}

/** The pinned reader always has an adapter beside it, so that one loaded model serves both recipes. */
export function readerIn(
  store: string,
  source: ReaderSource,
  precision: Precision,
  adapter = adapterFile(LATEST_ADAPTER),
): Promise<Reader> {
  const folder = typeof source === "string" ? source : folderOf(store, source);
  const own = folder === folderOf(store, READER) ? adapter : undefined;
  return opened(readers, [folder, precision, own].join(), folder, async () => {
    // The embedder comes along, so that the size is stated once and the folder then works offline.
    const runtime = await provide(store, [...(typeof source === "string" ? [] : [source]), EMBEDDERS.english]);
    return (await import("../engine/reader.js")).openReader(folder, runtime, precision, own);
  });
}

/** The English embedder, which is opened only when a question needs it. */
export const embedIn =
  (store: string): Embed =>
  async (text, signal) =>
    (await embedderIn(store, "english")).embed(text, signal);

export function answererIn(store: string, { reader, recipe, precision }: Jobs["decide"]["request"]): Promise<Answerer> {
  const folder = typeof reader === "string" ? reader : folderOf(store, reader);
  return opened(answerers, JSON.stringify([store, folder, recipe, precision]), folder, async () => {
    if (recipe.name === "entailment") {
      const { entailmentAnswerer } = await import("../entailment/distribution.js");
      const [own, embed] = [await readerIn(store, reader, precision), embedIn(store)];
      return byExample(entailmentAnswerer(own, embed), own, embed);
    }
    const file = adapterFile(recipe.adapter);
    const constants = JSON.parse(openSafetensors(file).metadata.constants ?? "");
    const { adapterAnswerer } = await import("../reader/answer.js");
    return adapterAnswerer(await readerIn(store, reader, precision, file), embedIn(store), constants);
  });
}
