// A model labels the rows that people did not. Its answers are kept, so that none is paid for twice.
import type { PacedModel } from "../batch/answerer.js";
import type { Store } from "../batch/store.js";
import { type Answer, outcomeOf, predicateAnswer, type Refusal } from "../core/answers.js";
import { InvalidRequestError } from "../core/errors.js";
import type { DecisionRequest, Usage } from "../core/model.js";
import { own } from "../core/records.js";
import { addUsage } from "../core/results.js";
import { Pool } from "../run/pool.js";
import { type Answered, type Reply, replyTo } from "../run/reply.js";
import { type Recurring, Tally } from "../run/tally.js";
import { type LearnRow, withLevelNamed } from "./data-sets.js";
import type { LearnFileOptions } from "./learn-file.js";
import type { Gap, Lesson, SortedRows } from "./unlabelled.js";
import { JEV_TERMS, namesJev } from "./vendor-terms.js";

/** What became of the unlabelled rows. A row counts once for each question that it lacked a label for. */
export interface TeacherReport {
  model: string;
  labelled: number;
  /** These three stay unlabelled. Only the failed ones are asked again by a later run. */
  unsure: number;
  refused: number;
  failed: number;
  /** The first few kinds of each. */
  errors: Recurring[];
  warnings: Recurring[];
  /** How many texts this run asked about, and what that used. The other answers were kept from earlier runs. */
  asked: number;
  usage: Usage;
}

/** Under this, an answer is a toss-up, or a model's way to say that it could not read the text. */
const LEAST_CONFIDENCE = 0.1;
const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0 };

/** The least sure of many tags is often a toss-up, so a set is of use unless all are. */
const isUnsure = (answer: Answer): boolean =>
  answer.type === "tags"
    ? Object.values(answer.probabilities).every((p) => isUnsure(predicateAnswer(p)))
    : answer.confidence < LEAST_CONFIDENCE;

export function refuseJev(names: readonly string[], how = ""): void {
  const jev = names.find(namesJev);
  if (jev === undefined) return;
  throw new InvalidRequestError(
    `${jev}${how} cannot be a teacher: ${JEV_TERMS}\nName another model, such as chat:ollama/qwen3 or local.`,
  );
}

/** Each question goes under its own name, unless two share one, as a journal's may. */
const namesOf = (gaps: readonly Gap[]): string[] =>
  gaps.map(({ name }, at) => (gaps.findIndex((gap) => gap.name === name) === at ? name : `${name}_${at}`));

export function requestOf({ input, gaps }: Lesson): DecisionRequest {
  const names = namesOf(gaps);
  return { input, questions: Object.fromEntries(gaps.map(({ question }, at) => [names[at], question])) };
}

/** A reply for each question, so that it is found whatever it is asked with next time. The first bears the usage. */
function repliesFor(gaps: readonly Gap[], reply: Reply): Reply[] {
  if ("error" in reply) return gaps.map(() => reply);
  return namesOf(gaps).map((name, at): Answered => {
    const source = own(reply.sources, name);
    return {
      answers: { answer: own(reply.answers, name) ?? { type: "refusal" } },
      sources: source ? { answer: source } : {},
      ...(at === 0 ? { usage: reply.usage, warnings: reply.warnings } : { usage: NO_USAGE, warnings: [] }),
    };
  });
}

/** One teacher's work on one set of rows. */
export class Teaching {
  readonly #store: Store;
  readonly #rows: SortedRows;
  readonly #replies = new Map<Gap, Reply>();
  /** What is still to be asked. */
  readonly due: Lesson[];
  /** What earlier runs used on these rows. */
  readonly earlier: Usage;

  constructor(rows: SortedRows, store: Store) {
    this.#store = store;
    this.#rows = rows;
    const kept: Answered[] = [];
    this.due = rows.lessons.flatMap(({ input, gaps }) => {
      for (const gap of gaps) {
        const reply = store.answersTo(gap.key, { answer: gap.question });
        if (reply) this.#replies.set(gap, reply);
        if (reply) kept.push(reply);
      }
      const open = gaps.filter((gap) => !this.#replies.has(gap));
      return open.length > 0 ? [{ input, gaps: open }] : [];
    });
    this.earlier = kept.map(({ usage }) => usage).reduce(addUsage, NO_USAGE);
  }

  /** Asks what is due, and gives what that used. A reply is on the disk before the next request leaves. */
  async ask({ model, concurrency, pace }: PacedModel, options: Omit<LearnFileOptions, "rows">): Promise<Usage> {
    const { truncate, verbatim, onProgress } = options;
    const pool = new Pool({ concurrency, signal: options.signal });
    pool.stopped.addEventListener("abort", () => pace.halt(pool.stopped.reason));
    let [done, usage] = [0, NO_USAGE];
    const askAbout = (lesson: Lesson): Promise<void> =>
      pool.add(async (signal) => {
        const isFirstTry = lesson.gaps.some(({ key }) => this.#store.standing(key) === "new");
        const reply = await replyTo(model, requestOf(lesson), { signal, truncate, verbatim, origin: "learn" });
        if (!("error" in reply)) {
          refuseJev(
            Object.values(reply.sources).map((source) => source.model),
            `, which answered for ${model.id},`,
          );
          usage = addUsage(usage, reply.usage);
        }
        const replies = repliesFor(lesson.gaps, reply);
        const keyed = lesson.gaps.map((gap, at) => ({ gap, key: gap.key, reply: replies[at] ?? reply }));
        this.#store.keep(keyed);
        for (const one of keyed) this.#replies.set(one.gap, one.reply);
        onProgress?.({ stage: "labelling", done: ++done, total: this.due.length });
        if (!("error" in reply)) return "answered";
        // As in a batch, so that a rerun gets past a long stretch of bad rows.
        return isFirstTry ? reply : undefined;
      });
    await pool.feed(this.due, askAbout);
    return usage;
  }

  /** Whether a learned file gave any of the answers. */
  get isByLearnedFile(): boolean {
    return [...this.#replies.values()].some(
      (reply) => !("error" in reply) && reply.sources.answer?.model.endsWith(".sayso.json"),
    );
  }

  /** The teacher's labels, and what became of each row. */
  outcome(): { rows: LearnRow[]; counts: Omit<TeacherReport, "model" | "asked" | "usage"> } {
    const rows: LearnRow[] = [];
    const tally = new Tally();
    let unsure = 0;
    for (const failure of this.#rows.unreadable) tally.add(failure.line, failure);
    for (const { input, gaps } of this.#rows.lessons) {
      for (const gap of gaps) {
        const { name, question, lines, time } = gap;
        const reply = this.#replies.get(gap) ?? { error: "it was not asked" };
        for (const line of lines) tally.add(line, reply);
        const answer: Answer | Refusal | undefined = "error" in reply ? undefined : reply.answers.answer;
        if (!answer || answer.type === "refusal") continue;
        if (isUnsure(answer)) unsure += lines.length;
        else rows.push(withLevelNamed({ input, name, question, label: outcomeOf(answer), time, modelLabelled: true }));
      }
    }
    const { answered, refused, failed, errors, warnings } = tally.counts();
    return { rows, counts: { labelled: answered - unsure, unsure, refused, failed, errors, warnings } };
  }
}
