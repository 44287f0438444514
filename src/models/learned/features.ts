// What a head reads of an input, alike in learning and in answering. Learned files depend on every step here.
import { probabilityOfOutcome } from "../../core/answers.js";
import { ask } from "../../core/ask.js";
import { DecisionModelError } from "../../core/errors.js";
import type { CallOptions, DecisionModel } from "../../core/model.js";
import { type Input, outcomesOf, type Question } from "../../core/questions.js";
import type { EmbeddedText, Embedder } from "../local/embedder.js";
import { isFlat } from "../local/reader/distribution.js";
import { ENTAILMENT } from "../local/recipes.js";
import { directionOf } from "./centroids.js";
import type { TextVector } from "./head.js";

export type Embed = Embedder["embedWindows"];
export type ReadOptions = Pick<CallOptions, "signal" | "truncate">;

/** As much of a text as was read, and the mean of its windows. */
export interface TextFeatures extends TextVector {
  windows: number;
  /** Whether some of the text was left unread. */
  cut: boolean;
  /** The first window, where there are several. */
  start?: TextVector;
}

/** A long text as a head that reads `byStart` takes it: as a short one, which is its first window. */
export const startOf = <Read extends TextFeatures & { input: Input }>(read: Read): Read =>
  read.start ? { ...read, ...read.start, input: read.start.text, windows: 1 } : read;

const LARGEST_BATCH = 128;
/** A longer text goes alone, so that its refusal is no other call's. */
const LONGEST_BATCHED = 1000;

function textFeatures(text: string, { windows = [], cut = false }: Partial<EmbeddedText> = {}): TextFeatures {
  const [first] = windows;
  const embedding = first && windows.length === 1 ? first.vector : directionOf(windows.map(({ vector }) => vector));
  const start = first && windows.length > 1 ? { text: first.text, embedding: first.vector } : undefined;
  if (!cut || !start) return { text, embedding, windows: windows.length, cut, start };
  const last = windows.at(-1)?.text ?? "";
  const latestStart = windows.reduce((sum, window) => sum + window.text.length, -last.length);
  return {
    text: text.slice(0, text.lastIndexOf(last, latestStart) + last.length),
    embedding,
    windows: windows.length,
    cut,
    start,
  };
}

/**
 * Embeds one text. Calls that come together share a message to the model process, and their heads then run in a row,
 * while the weights are in the cache.
 */
export function batchedEmbedding(embed: Embed): (text: string, options: ReadOptions) => Promise<TextFeatures> {
  let open: { texts: string[]; signal?: AbortSignal; results: Promise<EmbeddedText[]> } | undefined;
  return async (text, options) => {
    if (text.length > LONGEST_BATCHED) return textFeatures(text, (await embed([text], options))[0]);
    const { signal } = options;
    if (!open || open.signal !== signal || open.texts.length === LARGEST_BATCH) {
      const texts: string[] = [];
      const results = new Promise((resolve) => process.nextTick(resolve)).then(() => {
        if (open?.texts === texts) open = undefined;
        return embed(texts, { signal });
      });
      open = { texts, signal, results };
    }
    const index = open.texts.push(text) - 1;
    return textFeatures(text, (await open.results)[index]);
  };
}

/** A sentence or a line, with the next if it is very short. One that is very long is split between words. */
const SENTENCE = /\S.{15,400}?(?:[.!?](?=\s)|[\n。！？]|$)|\S.{200,400}\s|\S.{0,400}/gs;

/**
 * The distinct sentences of a text of several windows. In a window's vector, one sentence is drowned by the others.
 * Each of a short text's sentences may have a tag of its own, so for tags it is split too.
 */
export async function sentencesOf(
  embed: Embed,
  { text, windows }: TextFeatures,
  type: Question["type"],
  signal: AbortSignal | undefined,
): Promise<TextVector[] | undefined> {
  if (windows === 1 && type !== "tags") return undefined;
  const texts = [...new Set(text.match(SENTENCE))];
  if (windows === 1 && texts.length < 2) return undefined;
  const results = await embed(texts, { signal });
  return texts.map((sentence, index) => textFeatures(sentence, results[index]));
}

const LEAST_PROBABILITY = 1e-6;

/**
 * The log-probability that the embedded model gives each outcome with no labels, and what it warned of. Out of its depth
 * it flattens them, and there are no scores: weights that correct its leanings would read an even spread as a verdict.
 */
export async function readerScores(
  reader: DecisionModel,
  input: Input,
  question: Question,
  options: ReadOptions,
): Promise<{ scores?: Float32Array; warnings: string[] }> {
  const { answers, warnings } = await ask(reader, { input, questions: { answer: question } }, options);
  const { answer } = answers;
  if (!answer || answer.type === "refusal")
    throw new DecisionModelError(`${reader.id} gave no answer`, { kind: "refused" });
  const distribution = outcomesOf(question).map((outcome) => probabilityOfOutcome(answer, outcome));
  const mayFlatten = reader.info?.revision !== ENTAILMENT.name;
  if (mayFlatten && warnings.length > 0 && isFlat(distribution)) return { warnings };
  return { scores: Float32Array.from(distribution, (p) => Math.log(Math.max(LEAST_PROBABILITY, p))), warnings };
}
