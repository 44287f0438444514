import type { Answer, Refusal } from "../core/answers.js";
import type { Source, Usage } from "../core/model.js";
import type { Question } from "../core/questions.js";
import { own } from "../core/records.js";
import { addUsage } from "../core/results.js";
import { fingerprintOf } from "../journal/entry.js";
import type { Reply } from "../run/reply.js";
import { Tally } from "../run/tally.js";
import { certify } from "../stats/certify.js";
import { type Mark, markOf } from "../stats/marks.js";
import { atThresholds, confusions, metricsOf, reliability } from "../stats/metrics.js";
import type { LabelledRow } from "../tables/labelled-rows.js";
import { inputText } from "../text/input-text.js";
import { compare, recordedAnswer } from "./recorded.js";
import type { Asked, Mistake, Report } from "./report.js";

const LISTED = 10;
const EXCERPT = 300;

export interface EvalRow extends LabelledRow {
  /** False for a row that was not picked at random, which is measured but certifies nothing. */
  random?: boolean;
}

interface RowMark extends Mark {
  line: number;
  random: boolean;
  certified: boolean;
}

/** Gathers answers to labelled rows into a report. It keeps a few numbers a row, and no text but the worst mistakes'. */
export class Scorecard {
  readonly #groups = new Map<string, { question: Asked; marks: RowMark[] }>();
  readonly #fingerprints = new WeakMap<Question, string>();
  readonly #recorded = new Map<string, { theirs: Mark; ours: RowMark }[]>();
  readonly #tally = new Tally();
  #mistakes: Mistake[] = [];
  #usage: Usage = { inputTokens: 0, outputTokens: 0 };

  #groupOf({ name, question }: EvalRow): { question: Asked; marks: RowMark[] } {
    const fingerprint = this.#fingerprints.get(question) ?? fingerprintOf(question);
    this.#fingerprints.set(question, fingerprint);
    const { type, instructions } = question;
    const group = this.#groups.get(fingerprint + name) ?? {
      question: {
        name,
        type,
        instructions: instructions.slice(0, EXCERPT),
        ...(type === "score" && { levels: question.levels }),
      },
      marks: [],
    };
    this.#groups.set(fingerprint + name, group);
    return group;
  }

  #keepIfWorst(row: EvalRow, question: Asked, { line, label, said, probability }: RowMark): void {
    if (probability < (this.#mistakes[LISTED - 1]?.probability ?? 0)) return;
    const input = inputText(row.input).slice(0, EXCERPT).toWellFormed();
    this.#mistakes = [...this.#mistakes, { line, id: row.id, input, question, label, said, probability }]
      .sort((a, b) => b.probability - a.probability || a.line - b.line)
      .slice(0, LISTED);
  }

  answered(row: EvalRow, answer: Answer | Refusal, source: Source): void {
    const { line, label, random = true } = row;
    this.#tally.add(line, { answers: { answer }, sources: { answer: source }, warnings: [] });
    if (answer.type === "refusal") return;
    const mark = { ...markOf({ answer, label }), line, random, certified: source.certified === true };
    const group = this.#groupOf(row);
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
  replied(line: number, rows: readonly EvalRow[], reply: Reply): void {
    for (const row of rows) {
      if ("error" in reply) this.#tally.add(line, reply);
      else
        this.answered(
          row,
          own(reply.answers, row.name) ?? { type: "refusal" },
          own(reply.sources, row.name) ?? { model: "" },
        );
    }
    if ("error" in reply) return;
    this.#usage = addUsage(this.#usage, reply.usage);
    for (const warning of reply.warnings) this.#tally.warn(line, warning);
  }

  /** With `maxError`, it certifies a threshold for all the rows and one for each question. */
  report(maxError?: number): Report {
    // In the rows' order, so that no figure depends on which call came back first.
    const byLine = (a: RowMark, b: RowMark): number => a.line - b.line;
    const groups = [...this.#groups.values()]
      .map(({ question, marks }) => ({ question, marks: marks.sort(byLine) }))
      .sort((a, b) => (a.marks[0]?.line ?? 0) - (b.marks[0]?.line ?? 0));
    const all = groups.flatMap(({ marks }) => marks);
    const certificateOf = (marks: readonly RowMark[]): Pick<Report, "certificate"> =>
      maxError === undefined
        ? {}
        : {
            certificate: certify(
              marks.filter(({ random }) => random),
              maxError,
            ),
          };
    const types = [...new Set(groups.map(({ question }) => question.type))];
    const certified = all.filter((mark) => mark.certified);
    const { refused, failed, models, errors, warnings } = this.#tally.counts();
    return {
      ...metricsOf(all),
      refused,
      failed,
      models,
      ...(certified.length > 0 && { certifiedAnswers: metricsOf(certified) }),
      thresholds: atThresholds(all),
      reliability: reliability(all),
      ...certificateOf(all),
      ...(types.length > 1 && {
        types: Object.fromEntries(types.map((type) => [type, metricsOf(all.filter((mark) => mark.type === type))])),
      }),
      questions: groups.map(({ question, marks }) => ({ ...question, ...metricsOf(marks), ...certificateOf(marks) })),
      confusions: groups
        .flatMap(({ question, marks }) => confusions(marks, LISTED).map((confusion) => ({ ...confusion, question })))
        .sort((a, b) => b.count - a.count)
        .slice(0, LISTED),
      mistakes: this.#mistakes,
      recorded: Object.fromEntries(
        [...this.#recorded].map(([model, pairs]) => [model, compare(pairs.sort((a, b) => byLine(a.ours, b.ours)))]),
      ),
      usage: this.#usage,
      failures: errors,
      warnings,
    };
  }
}
