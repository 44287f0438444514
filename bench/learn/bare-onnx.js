// The peer: the embedder's ONNX file in this process, on rows that are tokenised and batched beforehand.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { modelsFolder } from "./sets.js";

process.env.ORT_DISABLE_TELEMETRY = "1";
const inside = (folder, start) =>
  join(
    folder,
    readdirSync(folder).findLast((name) => name.startsWith(start)),
  );

/** Gives a function that prepares a pass over some texts, in batches of up to `most` rows of one length. */
export async function openBareOnnx() {
  const runtime = join(inside(modelsFolder, "onnxruntime-"), "node_modules/onnxruntime-node");
  const { InferenceSession, Tensor } = createRequire(import.meta.url)(runtime);
  const folder = inside(join(modelsFolder, "Xenova/all-MiniLM-L6-v2"), "");
  const tokenizer = new Tokenizer(JSON.parse(readFileSync(join(folder, "tokenizer.json"), "utf8")), {});
  const session = await InferenceSession.create(join(folder, "onnx/model.onnx"), {
    intraOpNumThreads: availableParallelism(),
  });
  const feedsOf = (rows) => {
    const ids = BigInt64Array.from(rows.flat(), BigInt);
    const tensor = (data) => new Tensor(data, [rows.length, rows[0].length]);
    return {
      input_ids: tensor(ids),
      token_type_ids: tensor(ids.map(() => 0n)),
      attention_mask: tensor(ids.map(() => 1n)),
    };
  };
  return (texts, most) => {
    const batches = [];
    for (const ids of texts.map((text) => tokenizer.encode(text).ids).sort((a, b) => a.length - b.length)) {
      const last = batches.at(-1);
      if (last?.length < most && last[0].length === ids.length) last.push(ids);
      else batches.push([ids]);
    }
    const feeds = batches.map(feedsOf);
    return async () => {
      for (const one of feeds) await session.run(one);
    };
  };
}
