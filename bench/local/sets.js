// Labelled rows, from the folder of the public data sets. It holds decisions/, judgements/ and faults/.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const readLines = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Common commands, which the written training cases happen to have too. */
const LEARNED_ROWS = { "judgements/safety-net.destructive-command": [1, 25, 45, 89, 112, 134, 162] };

/** A set's rows, each with its question, but for those that the model has learned. */
export function rowsOf(folder, set) {
  const shared = join(folder, `${set}.question.json`);
  const question = existsSync(shared) ? JSON.parse(readFileSync(shared, "utf8")) : undefined;
  return readLines(join(folder, `${set}.jsonl`))
    .filter((_, row) => !LEARNED_ROWS[set]?.includes(row))
    .map((row) => ({ question, ...row }));
}

const spoken = (name) => name.replaceAll("_", " ").toLowerCase();

/** The three jobs of the race: `count` rows of `{input, label}`, and the options. */
export const JOBS = {
  /** Review sentences that are not neutral. */
  two(folder, count) {
    const options = ["a complaint", "praise"];
    const rows = rowsOf(folder, "decisions/review-sentiment").filter(({ label }) => label !== 2);
    return { options, rows: rows.slice(0, count).map(({ input, label }) => ({ input, label: options[+(label > 2)] })) };
  },
  /** Requests of one intent, joined until they have 165 words, which is about 200 tokens. */
  eight(folder, count) {
    const all = rowsOf(folder, "decisions/banking77");
    const intents = [...new Set(all.map(({ label }) => label))].slice(0, 8);
    const rows = Array.from({ length: count }, (_, index) => {
      const own = all.filter(({ label }) => label === intents[index % 8]).map(({ input }) => input);
      const words = [...own.slice(index), ...own, ...own].join(" ").split(/\s+/);
      return { input: words.slice(0, 165).join(" "), label: spoken(intents[index % 8]) };
    });
    return { options: intents.map(spoken), rows };
  },
  many(folder, count) {
    const all = rowsOf(folder, "decisions/banking77");
    const rows = all.slice(0, count).map(({ input, label }) => ({ input, label: spoken(label) }));
    return { options: Object.keys(all[0].question.options).map(spoken), rows };
  },
};
