// How near a text lies to each option of a choice, in meaning and in spelling. The nearest are read.
// Stored files depend on this, so it cannot change.
import { type ChoiceQuestion, catchAllOf } from "../../core/questions.js";
import type { Embed } from "./engine/embedder.js";

/** What shared spelling counts for beside the embedder's cosine. */
const SPELLING = 0.2;
const READ_CHARACTERS = 2000;
/** Up to this many options, the reader reads them all. */
export const FEW_OPTIONS = 8;
/** Of more, it reads this many at most, and none that lies far below the nearest. */
const SHORTLIST = 6;
const FAR_BELOW = 0.2;

export type Option = [name: string, description: string | null];

/** All but the catch-all, sorted, so that the order in which they were given has no say. */
export function optionsOf(question: ChoiceQuestion): Option[] {
  const catchAll = catchAllOf(question);
  return Object.entries(question.options)
    .filter(([name]) => name !== catchAll)
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

/** `refund_request`, `RefundRequest` and `billing/refund` as words. */
export function spokenName(name: string): string {
  const spaced = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_/\-\s]+/g, " ")
    .trim();
  return spaced.toLowerCase() || name;
}

export interface OptionProfile {
  vector: Float32Array;
  /** Each piece of the option's words with its weight: pieces that few options have weigh most. */
  pieces: [string, number][];
}

export function cosine(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] ?? 0) * (b[index] ?? 0);
  return sum;
}

/** The cosine of the passage that lies nearest to `vector`. */
export const nearest = (passages: readonly Float32Array[], vector: Float32Array): number =>
  Math.max(...passages.map((passage) => cosine(passage, vector)));

function piecesOf(text: string): Set<string> {
  const words =
    text
      .slice(0, READ_CHARACTERS)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(
    words.flatMap((word) =>
      Array.from({ length: Math.max(1, word.length - 1) }, (_, at) => ` ${word} `.slice(at, at + 4)),
    ),
  );
}

/** What an option's name and description mean together. */
export async function wordingVector([name, description]: Option, embed: Embed): Promise<Float32Array> {
  const spoken = spokenName(name);
  const [named, described = named] = await Promise.all([
    embed(spoken),
    ...(description && description !== spoken ? [embed(description)] : []),
  ]);
  const sum = named.map((value, at) => value + (described[at] ?? 0));
  const length = Math.sqrt(cosine(sum, sum));
  return sum.map((value) => value / length);
}

export async function profilesOf(options: readonly Option[], embed: Embed): Promise<OptionProfile[]> {
  const pieces = options.map(([name, description]) => piecesOf(`${spokenName(name)} ${description ?? ""}`));
  const counts = new Map<string, number>();
  for (const piece of pieces.flatMap((own) => [...own])) counts.set(piece, (counts.get(piece) ?? 0) + 1);
  const rarity = (piece: string): number => Math.log(1 + options.length / (counts.get(piece) ?? 1)) ** 2;
  return Promise.all(
    options.map(async (option, index) => {
      const own = [...(pieces[index] ?? [])];
      const norm = 3 * Math.sqrt(own.reduce((total, piece) => total + rarity(piece), 0));
      return {
        vector: await wordingVector(option, embed),
        pieces: own.map((piece): [string, number] => [piece, rarity(piece) / norm]),
      };
    }),
  );
}

export function similarities(
  text: string,
  passages: readonly Float32Array[],
  profiles: readonly OptionProfile[],
): number[] {
  const pieces = piecesOf(text);
  return profiles.map((profile) => {
    const shared = profile.pieces.reduce((sum, [piece, weight]) => sum + (pieces.has(piece) ? weight : 0), 0);
    return nearest(passages, profile.vector) + (SPELLING * shared) / Math.sqrt(pieces.size || 1);
  });
}

/** The places of the options that are worth reading, nearest first. */
export function shortlistOf(near: readonly number[]): number[] {
  const least = Math.max(...near) - FAR_BELOW;
  return [...near.entries()]
    .sort((a, b) => b[1] - a[1])
    .filter(([, similarity], rank) => rank < 2 || (rank < SHORTLIST && similarity >= least))
    .map(([place]) => place);
}
