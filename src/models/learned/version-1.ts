// A file of version 1 keeps its answers. It reads only the start of a text, and has its weights in the order of its
// options' keys, which a formatter or a database may have changed.
import { FileError } from "../../core/errors.js";
import type { Question } from "../../core/questions.js";
import { quote } from "../../core/suggest.js";
import type { Embedder } from "../local/embedder.js";
import { similarity, wordingsOf } from "./centroids.js";
import type { Embed } from "./features.js";
import { inOrder, type LearnedFile, type LearnedQuestion } from "./file.js";

export const NGRAM_CHARACTERS = 2000;
/** Rounding to a byte leaves a vector at least this near to itself. */
const SAME_VECTOR = 0.999;

/** Embeds the first 256 tokens of each text, as its only window. */
export const firstWindows =
  (embedder: Embedder): Embed =>
  async (texts, { signal } = {}) => {
    const cut = new Set<number>();
    const vectors = await embedder.embed(texts, { signal, onCut: (index) => cut.add(index) });
    return vectors.map((vector, index) => ({ windows: [{ text: texts[index] ?? "", vector }], cut: cut.has(index) }));
  };

const isSame = (unit: Float32Array, stored: Float32Array | undefined): boolean =>
  stored !== undefined && similarity(unit, stored) >= SAME_VECTOR * Math.sqrt(similarity(stored, stored));

/** For each option, the places that it may have had. An outcome's centroids begin with the embeddings of its wordings. */
function possiblePlaces({ question, head }: LearnedQuestion, embedder: Embedder): Promise<number[][]> {
  const places = [...head.centroids.keys()];
  const placesFor = async (wordings: string[]): Promise<number[]> => {
    // Only the catch-all has no wording, and its gate comes first.
    if (wordings.length === 0) return head.gates[0] ? [head.gates[0].outcome] : places;
    const vectors = await embedder.embed(wordings);
    return places.filter((place) => vectors.every((vector, index) => isSame(vector, head.centroids[place]?.[index])));
  };
  return Promise.all(wordingsOf(question).map(placesFor));
}

/** The question with its options in the order of its weights. Throws if they were moved, and that cannot be known. */
export async function asLearned(file: LearnedFile, entry: LearnedQuestion, embedder: Embedder): Promise<Question> {
  const { question } = entry;
  if (question.type !== "choice") return question;
  const possible = await possiblePlaces(entry, embedder);
  // With no sign of a move, options that read alike or were reworded by hand are where they were.
  if (!file.keysMoved && possible.every((places, now) => places.length === 0 || places.includes(now))) return question;
  const open = new Map(Object.keys(question.options).map((name, now) => [name, possible[now] ?? []]));
  const order: string[] = [];
  for (let left = -1; left !== open.size; ) {
    left = open.size;
    for (const [name, places] of open) {
      const [place, other] = places.filter((one) => order[one] === undefined);
      if (place === undefined || other !== undefined) continue;
      order[place] = name;
      open.delete(name);
    }
  }
  if (open.size === 0) return inOrder(question, order);
  throw new FileError(
    `the keys of ${file.path} were reordered, and in ${quote(entry.name)} the weights of ${[...open.keys()].slice(0, 5).map(quote).join(", ")} cannot be told from the others\nRestore the file as sayso wrote it, or make it again with \`sayso learn\`, whose files may now be reordered.`,
  );
}
