// How near a text lies to each option of a choice, in meaning and in spelling. It picks the shortlist for the reader.
import type { Embed } from "./engine/embedder.js";
import { spokenName } from "./entailment/option-wording.js";

/** What shared spelling counts for beside the embedder's cosine. */
const SPELLING = 0.2;
const READ_CHARACTERS = 2000;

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

export async function profilesOf(options: readonly [string, string | null][], embed: Embed): Promise<OptionProfile[]> {
  const pieces = options.map(([name, description]) => piecesOf(`${spokenName(name)} ${description ?? ""}`));
  const counts = new Map<string, number>();
  for (const piece of pieces.flatMap((own) => [...own])) counts.set(piece, (counts.get(piece) ?? 0) + 1);
  const rarity = (piece: string): number => Math.log(1 + options.length / (counts.get(piece) ?? 1)) ** 2;
  return Promise.all(
    options.map(async ([name, description], index) => {
      const spoken = spokenName(name);
      const [named, described = named] = await Promise.all([
        embed(spoken),
        ...(description && description !== spoken ? [embed(description)] : []),
      ]);
      const sum = named.map((value, at) => value + (described[at] ?? 0));
      const length = Math.sqrt(cosine(sum, sum));
      const own = [...(pieces[index] ?? [])];
      const norm = 3 * Math.sqrt(own.reduce((total, piece) => total + rarity(piece), 0));
      return {
        vector: sum.map((value) => value / length),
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
