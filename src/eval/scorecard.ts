import type { Answer, Refusal } from "../core/answers.js";
import { checkAnswer } from "../core/check-answer.js";
import { DecisionModelError } from "../core/errors.js";
import type { Source, Usage } from "../core/model.js";
import type { Outcome, Question } from "../core/questions.js";
import { isRecord, own } from "../core/records.js";
import { addUsage } from "../core/results.js";
import { fingerprintOf } from "../journal/entry.js";
import type { Reply } from "../run/reply.js";
import { Tally } from "../run/tally.js";
import { type Mark, markOf } from "../stats/marks.js";
import { atThresholds, byOutcome, confusions, metricsOf, reliability, tagsF1 } from "../stats/metrics.js";
import { certificateFor, type Sampled, type SampleOptions } from "../stats/sample.js";
import type { LabelledRow } from "../tables/labelled-rows.js";
import { inputText } from "../text/input-text.js";
import type { Asked, Mistake, Report, Side } from "./report.js";

const LISTED = 10;
const EXCERPT = 300;
const SURE = 0.9;

interface RowMark extends Mark, Sampled {
  line: number;
}

interface Group {
  question: Asked;
  marks: RowMark[];
  /** The labels of the rows that were refused or failed. */
  unanswered: Outcome[];
}

export const excerptOf = ({ input }: LabelledRow): string => inputText(input).slice(0, EXCERPT).toWellFormed();

export function askedOf({ name, question }: LabelledRow): Asked {
  const levels = question.type === "score" && { levels: question.levels };
  return { name, type: question.type, instructions: question.instructions.slice(0, EXCERPT), ...levels };
}

/** A recorded answer, which may give only its top option's probability. Undefined if it does not fit the question. */
function recordedAnswer(question: Question, recorded: unknown): Answer | undefined {
  const typed = isRecord(recorded) && { type: question.type, ...recorded };
  try {
    const answer = checkAnswer("recorded", "answer", question, typed);
    return answer.type === "refusal" ? undefined : answer;
  } catch (error) {
    if (error instanceof DecisionModelError) return undefined;
    throw error;
  }
}

function sideOf(marks: readonly Mark[]): Side {
  const sure = marks.filter(({ probability }) => probability >= SURE - 1e-9);
  const accuracy = sure.length > 0 ? sure.filter(({ correct }) => correct).length / sure.length : null;
  return { ...metricsOf(marks), sure: { share: sure.length / marks.length, accuracy } };
}

// In the rows' order, so that no figure depends on which call came back first.
const byLine = (a: RowMark, b: RowMark): number => a.line - b.line;

function compare(pairs: { theirs: Mark; ours: RowMark }[]): Report["recorded"][string] {
  pairs.sort((a, b) => byLine(a.ours, b.ours));
  return { ...sideOf(pairs.map(({ theirs }) => theirs)), ours: sideOf(pairs.map(({ ours }) => ours)) };
}

/** Gathers answers to labelled rows into a report. It keeps a few numbers a row, and no text but the worst mistakes'. */
export class Scorecard {
  readonly #groups = new Map<string, Group>();
  readonly #recorded = new Map<string, { theirs: Mark; ours: RowMark }[]>();
  readonly #tally = new Tally();
  #mistakes: Mistake[] = [];
  #usage: Usage = { inputTokens: 0, outputTokens: 0 };

  #groupOf(row: LabelledRow): Group {
    const key = fingerprintOf(row.question) + row.name;
    const group = this.#groups.get(key) ?? { question: askedOf(row), marks: [], unanswered: [] };
    this.#groups.set(key, group);
    return group;
  }

  #keepIfWorst(row: LabelledRow, question: Asked, { line, label, said, probability }: RowMark): void {
    if (probability < (this.#mistakes[LISTED - 1]?.probability ?? 0)) return;
    this.#mistakes = [
      ...this.#mistakes,
      { line, id: row.id, input: excerptOf(row), question, label, said, probability },
    ]
      .sort((a, b) => b.probability - a.probability || a.line - b.line)
      .slice(0, LISTED);
  }

  answered(row: LabelledRow, answer: Answer | Refusal, source: Source): void {
    const { line, label, time, random = true } = row;
    this.#tally.add(line, { answers: { answer }, sources: { answer: source }, warnings: [] });
    const group = this.#groupOf(row);
    if (answer.type === "refusal") return void group.unanswered.push(label);
    const mark = { ...markOf({ answer, label }), line, random, time, source, question: group.question };
    group.marks.push(mark);
    if (!mark.correct) this.#keepIfWorst(row, group.question, mark);
    for (const [other, recorded] of Object.entries(row.recorded ?? {})) {
      const theirs = recordedAnswer(row.question, recorded);
      const pairs = this.#recorded.get(other) ?? [];
      if (!theirs) this.#tally.warn(line, `a recorded answer of ${other} does not fit its question, and is left out`);
      else if (pairs.push({ theirs: markOf({ answer: theirs, label }), ours: mark }) === 1)
        this.#recorded.set(other, pairs);
    }
  }

  /** Takes the reply to one call, which asked the questions of these rows about one input. */
  replied(line: number, rows: readonly LabelledRow[], reply: Reply): void {
    if ("error" in reply) {
      for (const row of rows) {
        this.#tally.add(row.line, reply);
        this.#groupOf(row).unanswered.push(row.label);
      }
      return;
    }
    const { answers, sources } = reply;
    for (const row of rows) {
      this.answered(row, own(answers, row.name) ?? { type: "refusal" }, own(sources, row.name) ?? { model: "" });
    }
    this.#usage = addUsage(this.#usage, reply.usage);
    for (const warning of reply.warnings) this.#tally.warn(line, warning);
  }

  /** With `maxError`, each question gets a certificate, or the reason why it has none. */
  report({ maxError, watched }: Partial<SampleOptions> = {}): Report {
    const groups = [...this.#groups.values()]
      .filter(({ marks }) => marks.length > 0)
      .map((group) => ({ ...group, marks: group.marks.sort(byLine) }))
      .sort((a, b) => (a.marks[0]?.line ?? 0) - (b.marks[0]?.line ?? 0));
    const all = groups.flatMap(({ marks }) => marks);
    const certificateOf = (marks: readonly RowMark[]): Pick<Report, "certificate"> =>
      maxError === undefined ? {} : { certificate: certificateFor(marks, { maxError, watched }) };
    const sample = all.filter(({ random }) => random);
    const types = [...new Set(groups.map(({ question }) => question.type))];
    const certified = all.filter(({ source }) => source.certified);
    const { refused, failed, models, errors, warnings } = this.#tally.counts();
    return {
      ...metricsOf(all),
      refused,
      failed,
      random: sample.length,
      seen: sample.filter(({ source }) => source.seen).length,
      models,
      ...(certified.length > 0 && { certifiedAnswers: metricsOf(certified) }),
      thresholds: atThresholds(all),
      reliability: reliability(all),
      ...certificateOf(all),
      ...(types.length > 1 && {
        types: Object.fromEntries(types.map((type) => [type, metricsOf(all.filter((mark) => mark.type === type))])),
      }),
      questions: groups.map(({ question, marks, unanswered }) => ({
        ...question,
        ...metricsOf(marks),
        options: byOutcome(marks, unanswered),
        ...tagsF1(marks),
        ...certificateOf(marks),
      })),
      confusions: groups
        .flatMap(({ question, marks }) => confusions(marks, LISTED).map((confusion) => ({ ...confusion, question })))
        .sort((a, b) => b.count - a.count)
        .slice(0, LISTED),
      mistakes: this.#mistakes,
      recorded: Object.fromEntries([...this.#recorded].map(([model, pairs]) => [model, compare(pairs)])),
      usage: this.#usage,
      failures: errors,
      warnings,
    };
  }
}
