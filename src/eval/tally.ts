import type { Answer, Refusal } from "../core/answers.js";
import type { Source, Usage } from "../core/model.js";
import type { Question } from "../core/questions.js";
import { addUsage } from "../core/results.js";
import { fingerprintOf } from "../journal/entry.js";
import { certify } from "../stats/certify.js";
import { type Mark, markOf } from "../stats/marks.js";
import { atThresholds, confusions, metricsOf, reliability } from "../stats/metrics.js";
import type { LabelledRow } from "../tables/labelled-rows.js";
import { inputText } from "../text/input-text.js";
import { compare, recordedAnswer } from "./recorded.js";
import type { Asked, Mistake, Recurring, Report } from "./report.js";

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

function note(notes: Map<string, Recurring>, message: string, line: number): void {
  // Messages that differ only in their numbers, such as how much was left unread, are one.
  const kind = message.replace(/\d[\d,.]*/g, "0");
  const known = notes.get(kind);
  const first = known && known.firstLine <= line ? known : { message, firstLine: line };
  if (known || notes.size < LISTED) notes.set(kind, { ...first, count: (known?.count ?? 0) + 1 });
}

/** Gathers answers to labelled rows into a report. It keeps a few numbers a row, and no text but the worst mistakes'. */
export class Tally {
  readonly #groups = new Map<string, { question: Asked; marks: RowMark[] }>();
  readonly #fingerprints = new WeakMap<Question, string>();
  readonly #recorded = new Map<string, { theirs: Mark; ours: RowMark }[]>();
  readonly #models = new Map<string, number>();
  readonly #failures = new Map<string, Recurring>();
  readonly #warnings = new Map<string, Recurring>();
  #mistakes: Mistake[] = [];
  #usage: Usage = { inputTokens: 0, outputTokens: 0 };
  #refused = 0;
  #failed = 0;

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

  answered(row: EvalRow, answer: Answer | Refusal, { model, certified = false }: Source): void {
    if (answer.type === "refusal") {
      this.#refused++;
      return;
    }
    const { line, label, random = true } = row;
    const mark = { ...markOf({ answer, label }), line, random, certified };
    const group = this.#groupOf(row);
    group.marks.push(mark);
    this.#models.set(model, (this.#models.get(model) ?? 0) + 1);
    if (!mark.correct) this.#keepIfWorst(row, group.question, mark);
    for (const [other, recorded] of Object.entries(row.recorded ?? {})) {
      const theirs = recordedAnswer(row.question, recorded);
      const pairs = this.#recorded.get(other) ?? [];
      if (!theirs) this.warned(`a recorded answer of ${other} does not fit its question, and is left out`, line);
      else if (pairs.push({ theirs: markOf({ answer: theirs, label }), ours: mark }) === 1)
        this.#recorded.set(other, pairs);
    }
  }

  failed({ line }: EvalRow, message: string): void {
    this.#failed++;
    note(this.#failures, message, line);
  }

  warned(message: string, line: number): void {
    note(this.#warnings, message, line);
  }

  spent(usage: Usage): void {
    this.#usage = addUsage(this.#usage, usage);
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
    return {
      ...metricsOf(all),
      refused: this.#refused,
      failed: this.#failed,
      models: Object.fromEntries(this.#models),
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
      failures: [...this.#failures.values()],
      warnings: [...this.#warnings.values()],
    };
  }
}
