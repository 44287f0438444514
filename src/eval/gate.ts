import { quote } from "../core/suggest.js";
import { recurringText } from "../run/tally.js";
import { outcomeText } from "../text/wording.js";
import type { Report } from "./report.js";

export interface Gates {
  minAccuracy?: number;
  minRecall?: readonly (readonly [option: string, least: number])[];
}

function lowShare(
  what: string,
  correct: number,
  answered: number,
  lost: number,
  least: number,
  flag: string,
): string[] {
  const total = answered + lost;
  const counted = `${correct} of ${total}${lost > 0 ? ", refused and failed rows included" : ""}`;
  return correct / total < least
    ? [`${what} is ${(correct / total).toFixed(4)} (${counted}), under ${flag} ${least}`]
    : [];
}

/** An option is guarded in every question that has it. One that no row has would guard nothing. */
function lowRecall({ questions }: Report, option: string, least: number): string[] {
  const guarded = questions.flatMap(({ name, levels, options }) =>
    options
      .filter(({ outcome }) => option === outcomeText(outcome, levels) || (!levels && option === String(outcome)))
      .filter(({ labelled, unanswered }) => labelled + unanswered > 0)
      .map((its) => ({ ...its, where: questions.length > 1 ? ` in ${quote(name)}` : "" })),
  );
  if (guarded.length === 0) return [`no row has the label ${quote(option)}, which --min-recall guards`];
  return guarded.flatMap(({ where, correct, labelled, unanswered }) =>
    lowShare(`the recall of ${quote(option)}${where}`, correct, labelled, unanswered, least, "--min-recall"),
  );
}

/** Each reason for which a release should be stopped. */
export function shutGates(report: Report, { minAccuracy = 0, minRecall = [] }: Gates): string[] {
  const { rows, correct, refused, failed, baseline } = report;
  return [
    ...lowShare("the accuracy", correct, rows, refused + failed, minAccuracy, "--min-accuracy"),
    ...minRecall.flatMap(([option, least]) => lowRecall(report, option, least)),
    ...(baseline?.worse
      ? [`it is worse than ${baseline.model}: it broke ${baseline.broken} answers and fixed ${baseline.fixed}`]
      : []),
    ...(baseline?.failures ?? []).map((failure) => `the baseline failed: ${recurringText(failure)}`),
    ...(failed > 0 ? [`${failed} of ${rows + refused + failed} rows failed`] : []),
  ];
}
