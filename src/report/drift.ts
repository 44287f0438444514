// Whether rows still look like those that a file learned from. More or fewer rows of an answer that it knows are no
// reason to say that they do not, so the rows are held against every mix of the labelled ones.
import { plainInput } from "../core/check-input.js";
import { FileError, InvalidRequestError, messageOf } from "../core/errors.js";
import type { Input } from "../core/questions.js";
import { batchedEmbedding } from "../models/learned/features.js";
import type { LearnedFile } from "../models/learned/file.js";
import { encodersOf } from "../models/learned/index.js";
import { jsonIn, restoreProfile, type StoredProfile } from "../models/learned/profile.js";
import { readInput } from "../models/learned/reading.js";
import { textHash } from "../models/learned/seen.js";
import { runRows } from "../run/pool.js";
import { departureOf, dot, type Group } from "../stats/mixture.js";
import { seededRandom } from "../stats/random.js";
import { inputText } from "../text/input-text.js";
import { oneLine } from "../text/wording.js";

const MOST_TEXTS = 1000;
/** Long texts take long to embed, so fewer of them are taken, though no fewer than `ENOUGH_TEXTS`. */
const MOST_CHARACTERS = 1_000_000;
const ENOUGH_TEXTS = 100;
export const LEAST_TEXTS = 20;
/** Passed by chance about once in a hundred times. */
const LEAST_Z = 2.33;
/** Many rows would show any small difference. This is about that of a tenth of the rows on a related topic. */
const LEAST_SIZE = 0.002;

const UNREAD: Float32Array = new Float32Array();

export type Drift =
  | { verdict: "alike" | "different"; model: string; texts: number; examples: string[] }
  | { verdict: "too-few-rows" | "no-profile"; model: string };

/** A random sample of the inputs that it is offered, the same for the same file, in bounded memory. */
export class TextSample {
  readonly #random = seededRandom(1);
  readonly #drawn: { lot: number; input: Input; characters: number }[] = [];
  #characters = 0;
  /** The lowest lot that was let go. */
  #limit = 1;

  offer(inputOf: () => Input): void {
    const [lot, drawn] = [this.#random(), this.#drawn];
    if (lot >= this.#limit) return;
    const json = JSON.stringify(inputOf());
    if (json === '""') return;
    // The copy lets go of the chunk of the file that a cell is a slice of.
    const entry = { lot, input: JSON.parse(json), characters: json.length };
    drawn.splice(drawn.findLastIndex((other) => other.lot < lot) + 1, 0, entry);
    this.#characters += json.length;
    while (drawn.length > (this.#characters > MOST_CHARACTERS ? ENOUGH_TEXTS : MOST_TEXTS)) {
      const last = drawn.pop() ?? entry;
      this.#characters -= last.characters;
      this.#limit = last.lot;
    }
  }

  inputs(): Input[] {
    return this.#drawn.map(({ input }) => input);
  }
}

/** The different texts among some inputs, read as the rows were in learning. */
async function textsOf(inputs: readonly Input[], { reading, jsonAsText }: StoredProfile): Promise<string[]> {
  const texts = new Map<string, string>();
  for (const given of inputs) {
    const input = (typeof given === "string" && !jsonAsText && jsonIn(given)) || given;
    try {
      const text = inputText((await readInput(plainInput(input).input, reading)).asRow);
      texts.set(textHash(text).toString("base64"), text);
    } catch (error) {
      // The batch failed such a row too.
      if (!(error instanceof InvalidRequestError)) throw error;
    }
  }
  return [...texts.values()];
}

function groupsOf({ profile, features, path }: LearnedFile): Group[] {
  try {
    return profile ? restoreProfile(profile, features.embedder.dimensions) : [];
  } catch (error) {
    throw new FileError(`${path} is damaged: in its profile, ${messageOf(error)}\nRestore it, or learn it again.`);
  }
}

/** The way in which embeddings differ from a profile, if they do by enough. */
export function newDirection(embeddings: readonly Float32Array[], groups: readonly Group[]): Float64Array | undefined {
  const { z, size, direction } = departureOf(embeddings, groups);
  return z > LEAST_Z && size > LEAST_SIZE ? direction : undefined;
}

export interface DriftOptions {
  /** How many of the texts that are most typical of what is new to give, and how much of each. */
  examples: [count: number, characters: number];
  onProgress?: (done: number, total: number) => void;
}

export async function driftOf(
  file: LearnedFile,
  inputs: readonly Input[],
  { examples: [count, characters], onProgress }: DriftOptions,
): Promise<Drift> {
  const { profile, path: model } = file;
  if (!profile) return { verdict: "no-profile", model };
  const groups = groupsOf(file);
  const texts = await textsOf(inputs, profile);
  if (texts.length < LEAST_TEXTS) return { verdict: "too-few-rows", model };
  const embed = batchedEmbedding(encodersOf(file)[0].embedWindows);
  const rows = texts.map((text) => ({ text, embedding: UNREAD }));
  let done = 0;
  async function work(row: (typeof rows)[number], signal: AbortSignal): Promise<undefined> {
    row.embedding = (await embed(row.text, { signal, truncate: true })).embedding;
    onProgress?.(++done, rows.length);
  }
  await runRows(rows, work, { concurrency: 256, characters: ({ text }) => text.length });
  const direction = newDirection(
    rows.map(({ embedding }) => embedding),
    groups,
  );
  const newest = direction ? rows.sort((a, b) => dot(b.embedding, direction) - dot(a.embedding, direction)) : [];
  const examples = newest.slice(0, count).map(({ text }) => oneLine(text, characters));
  return { verdict: direction ? "different" : "alike", model, texts: texts.length, examples };
}
