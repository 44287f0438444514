// One question's answers, counted row by row in bounded memory.
import type { Question } from "../core/questions.js";
import type { Asked, Result, Said } from "./answered-table.js";
import type { Grouping } from "./grouping.js";

export interface Example {
  text: string;
  confidence: number;
}

export interface AnswerCount {
  name: string;
  rows: number;
  unsure: number;
  surest: Example[];
  leastSure: Example[];
}

export interface Breakdown extends Pick<Grouping, "column" | "period"> {
  /** `rows` has a count for each of the question's `answers`. */
  groups: { name: string; answered: number; rows: number[] }[];
}

export interface QuestionSummary {
  name: string;
  type: Question["type"];
  instructions: string;
  answered: number;
  /** An answer is unsure under this confidence, or where it is not certified. */
  unsureBelow: number | "certified";
  unsure: number;
  answers: AnswerCount[];
  by: Breakdown[];
}

export interface TallyOptions {
  minConfidence?: number;
  /** How many of the surest and of the least sure texts to keep for each answer. */
  examples: number;
  groupings: readonly Grouping[];
}

/** For a model that certifies nothing. */
const USUAL_CONFIDENCE = 0.5;

const noCounts = () => ({ rows: 0, low: 0, uncertified: 0 });
type Counts = ReturnType<typeof noCounts>;

/** Keeps the `most` different texts of the highest confidence, or with a `sign` of −1 the lowest. */
function keep(kept: Example[], most: number, sign: number, confidence: number, textOf: () => string): void {
  const isBeaten = (other: Example | undefined): boolean => !other || sign * (confidence - other.confidence) > 0;
  if (most === 0 || !isBeaten(kept[most - 1])) return;
  const text = textOf();
  if (text === "" || kept.some((other) => other.text === text)) return;
  // A cell is a slice that would keep its whole chunk of the file in memory.
  kept.splice(kept.filter((other) => !isBeaten(other)).length, 0, { text: structuredClone(text), confidence });
  kept.splice(most);
}

export class QuestionTally {
  readonly #asked: Asked;
  readonly #options: TallyOptions;
  readonly #all = noCounts();
  readonly #answers: (Counts & Omit<AnswerCount, "unsure">)[];
  readonly #by: Breakdown[];

  constructor(asked: Asked, options: TallyOptions) {
    this.#asked = asked;
    this.#options = options;
    this.#answers = asked.answers.map((name) => ({ name, ...noCounts(), surest: [], leastSure: [] }));
    this.#by = options.groupings.map(({ column, period, names }) => ({
      column,
      period,
      groups: names.map((name) => ({ name, answered: 0, rows: asked.answers.map(() => 0) })),
    }));
  }

  /** `groups` has the row's place in each grouping. */
  add(result: Result | undefined, groups: readonly number[], textOf: () => string): void {
    if (typeof result !== "object") return;
    const { picks, confidence } = result;
    this.#count(this.#all, result);
    for (const answer of picks.flatMap((pick) => this.#answers[pick] ?? [])) {
      this.#count(answer, result);
      keep(answer.surest, this.#options.examples, 1, confidence, textOf);
      keep(answer.leastSure, this.#options.examples, -1, confidence, textOf);
    }
    for (const [at, place] of groups.entries()) {
      const group = this.#by[at]?.groups[place];
      if (!group) continue;
      group.answered++;
      for (const pick of picks) group.rows[pick] = (group.rows[pick] ?? 0) + 1;
    }
  }

  #count(counts: Counts, { confidence, certified }: Said): void {
    counts.rows++;
    if (confidence < (this.#options.minConfidence ?? USUAL_CONFIDENCE)) counts.low++;
    if (!certified) counts.uncertified++;
  }

  summary(): QuestionSummary {
    const [{ name, question, threshold }, { minConfidence }, all] = [this.#asked, this.#options, this.#all];
    const certifies = threshold !== undefined || all.uncertified < all.rows;
    const unsureBelow = minConfidence ?? (certifies ? "certified" : USUAL_CONFIDENCE);
    const unsureOf = ({ low, uncertified }: Counts): number => (unsureBelow === "certified" ? uncertified : low);
    const answers = this.#answers.map((answer) => {
      // With few texts, each is on the side that it is nearer to.
      const texts = new Map([...answer.surest, ...answer.leastSure.toReversed()].map((one) => [one.text, one]));
      const [sorted, half] = [[...texts.values()], Math.ceil(texts.size / 2)];
      const [surest, leastSure] = [sorted.slice(0, half), sorted.slice(half).reverse()];
      return { name: answer.name, rows: answer.rows, unsure: unsureOf(answer), surest, leastSure };
    });
    const by = this.#by.map((one) => ({ ...one, groups: one.groups.filter(({ answered }) => answered > 0) }));
    const { type, instructions } = question;
    return { name, type, instructions, answered: all.rows, unsureBelow, unsure: unsureOf(all), answers, by };
  }
}
