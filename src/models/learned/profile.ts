// What a file's rows were like, by which later rows can be told from them. It decides no answer.
import { z } from "zod";
import { type Group, groupsFrom } from "../../stats/mixture.js";
import { parseJson } from "../../text/parse-json.js";
import { type StoredReading, storedReading } from "./reading.js";
import { pack, packed, unpack } from "./stored-head.js";

/** The mean of fewer embeddings would come too near to those of the texts themselves. */
const LEAST_ROWS = 5;
const MOST_GROUPS = 256;

/** The number of rows with each label, the mean of their embeddings, and how near to it a row usually is. */
export const storedProfile = z.object({
  reading: storedReading,
  /** Whether rows had JSON as their text, which was then not read as JSON. */
  jsonAsText: z.literal(true).optional(),
  rows: z.array(z.int().min(1)).min(1).max(MOST_GROUPS),
  nearness: z.array(z.number()),
  means: packed,
});
export type StoredProfile = z.infer<typeof storedProfile>;

/** The object or list that a text spells, as a CSV's cell does for rows that were JSON. */
export const jsonIn = (text: string): unknown => (/^[[{]/.test(text) ? parseJson(text) : undefined);

interface Labelled {
  reading: StoredReading;
  rows: readonly { label: unknown; text: string }[];
}

/** The texts of each label, the commonest first. Rare labels are put together. */
function textsByLabel({ rows }: Labelled): string[][] {
  const byLabel = new Map<string, string[]>();
  for (const { label, text } of rows) {
    const key = JSON.stringify(label);
    if (!byLabel.get(key)?.push(text)) byLabel.set(key, [text]);
  }
  const all = [...byLabel.values()].sort((a, b) => b.length - a.length);
  const common = all.filter(({ length }) => length >= LEAST_ROWS).slice(0, MOST_GROUPS - 1);
  const rest = all.slice(common.length).flat();
  if (rest.length < LEAST_ROWS) rest.push(...(common.pop() ?? []));
  return rest.length < LEAST_ROWS ? [] : [...common, rest];
}

/** The profile of the question whose labels sort the rows most finely. Very few rows have none. */
export function storeProfile(
  questions: readonly Labelled[],
  embeddingOf: (text: string) => Float32Array | undefined,
): StoredProfile | undefined {
  const [finest] = questions
    .map((one) => ({ ...one, groups: textsByLabel(one) }))
    .sort((a, b) => b.groups.length - a.groups.length || b.rows.length - a.rows.length);
  if (!finest?.groups.length) return undefined;
  const groups = groupsFrom(finest.groups.map((texts) => texts.flatMap((text) => embeddingOf(text) ?? [])));
  return {
    reading: finest.reading,
    jsonAsText: finest.rows.some(({ text }) => jsonIn(text)) || undefined,
    rows: groups.map(({ count }) => count),
    nearness: groups.map(({ nearness }) => Number(nearness.toFixed(4))),
    means: pack(Float32Array.from(groups.flatMap(({ mean }) => [...mean]))),
  };
}

/** Throws unless the means are whole. */
export function restoreProfile({ rows, nearness, means }: StoredProfile, dimensions: number): Group[] {
  const all = unpack(means, rows.length * dimensions);
  return rows.map((count, at) => ({
    count,
    nearness: nearness[at] ?? 0,
    mean: all.subarray(at * dimensions, (at + 1) * dimensions),
  }));
}
