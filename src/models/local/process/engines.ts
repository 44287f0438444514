import { messageOf, SaysoError } from "../../../core/errors.js";
import { type Embed, openEmbedder } from "../engine/embedder.js";
import type { Reader } from "../engine/reader.js";
import type { Precision, ReaderSource } from "../protocol.js";
import { EMBEDDERS, type EmbedderName } from "../pull/pins.js";
import { provide } from "../pull/provide.js";
import { folderOf } from "../pull/store.js";
import { unavailable } from "../pull/unavailable.js";

/** Opens each folder once. A failure is not remembered, so that a later call tries again. */
function opened<T>(known: Map<string, Promise<T>>, folder: string, open: () => Promise<T>): Promise<T> {
  const opening =
    known.get(folder) ??
    open().catch((error) => {
      known.delete(folder);
      if (error instanceof SaysoError) throw error;
      throw unavailable(
        `cannot load the model in ${folder}: ${messageOf(error)}`,
        "Run `sayso pull`, which repairs damaged files",
        "for a reader of your own, give a DeBERTa-v3 entailment model with config.json, tokenizer.json and model.safetensors",
      );
    });
  known.set(folder, opening);
  return opening;
}

const embedders = new Map<string, Promise<Embed>>();
const readers = new Map<string, Promise<Reader>>();

export function embedderIn(store: string, name: EmbedderName): Promise<Embed> {
  const folder = folderOf(store, EMBEDDERS[name]);
  return opened(embedders, folder, async () => openEmbedder(name, folder, await provide(store, [EMBEDDERS[name]])));
}

export function readerIn(store: string, source: ReaderSource, precision: Precision): Promise<Reader> {
  const folder = typeof source === "string" ? source : folderOf(store, source);
  return opened(readers, `${folder} (${precision})`, async () => {
    // The embedder comes along, so that the size is stated once and the folder then works offline.
    const runtime = await provide(store, [...(typeof source === "string" ? [] : [source]), EMBEDDERS.english]);
    return (await import("../engine/reader.js")).openReader(folder, runtime, precision);
  });
}
