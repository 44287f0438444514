import { outcomeOf } from "../core/answers.js";
import { type Outcome, sameOutcome } from "../core/questions.js";
import { own } from "../core/records.js";
import type { Reply } from "../run/reply.js";
import { Tally } from "../run/tally.js";
import { binomialTail } from "../stats/binomial.js";
import type { LabelledRow } from "../tables/labelled-rows.js";
import type { Change, Comparison } from "./report.js";
import { askedOf, excerptOf } from "./scorecard.js";

const LISTED = 100;
/** The chance that a model which is as good as its baseline is called worse. */
const FALSE_ALARMS = 0.05;

function saidIn(reply: Reply, name: string): Outcome | null {
  const answer = "error" in reply ? undefined : own(reply.answers, name);
  return answer && answer.type !== "refusal" ? outcomeOf(answer) : null;
}

const hasSeen = (reply: Reply, name: string): boolean => !("error" in reply) && own(reply.sources, name)?.seen === true;

const harm = ({ label, was, now }: Change): number => Number(sameOutcome(was, label)) - Number(sameOutcome(now, label));

/** Gathers two models' replies to the same rows into a comparison. */
export class Pairs {
  readonly #counts = { rows: 0, fixed: 0, broken: 0, changed: 0, seen: 0 };
  readonly #failures = new Tally();
  #correct = 0;
  #changes: Change[] = [];

  add(row: LabelledRow, baseline: Reply, reply: Reply): void {
    const { line, id, name, label } = row;
    if ("error" in baseline) return void this.#failures.add(line, baseline);
    const [was, now, counts] = [saidIn(baseline, name), saidIn(reply, name), this.#counts];
    counts.rows++;
    if (hasSeen(baseline, name) || hasSeen(reply, name)) counts.seen++;
    if (sameOutcome(was, label)) this.#correct++;
    if (sameOutcome(was, now)) return;
    counts.changed++;
    if (sameOutcome(was, label)) counts.broken++;
    if (sameOutcome(now, label)) counts.fixed++;
    this.#changes = [...this.#changes, { line, id, input: excerptOf(row), question: askedOf(row), label, was, now }]
      .sort((a, b) => harm(b) - harm(a) || a.line - b.line)
      .slice(0, LISTED);
  }

  /** McNemar's exact test, one-sided: between equals, a row that only one gets right is as likely to be either's. */
  comparison(model: string): Comparison {
    const { rows, fixed, broken } = this.#counts;
    const pValue = binomialTail(fixed, fixed + broken, 0.5);
    return {
      model,
      ...this.#counts,
      accuracy: this.#correct / (rows || 1),
      pValue,
      worse: pValue <= FALSE_ALARMS,
      changes: this.#changes,
      failures: this.#failures.counts().errors,
    };
  }
}
