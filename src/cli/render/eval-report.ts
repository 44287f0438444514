import type { Outcome } from "../../core/questions.js";
import type { Asked, Mistake, Report, Side } from "../../eval/report.js";
import { certificateText } from "../../stats/certificate-text.js";
import type { Metrics, TagsF1 } from "../../stats/metrics.js";
import { oneLine, outcomeText, percent } from "../../text/wording.js";
import { columns } from "./output.js";

const MOST_QUESTIONS = 12;
const LISTED = 5;

const fixed = (value: number | null | undefined): string => value?.toFixed(3) ?? "";
const range = ({ interval }: Metrics): string => interval.map(fixed).join(" to ");
const FIGURES = ["accuracy", "95% interval", "Brier", "ECE"];
const figures = (it: Metrics): string[] => [fixed(it.accuracy), range(it), fixed(it.brier), fixed(it.ece)];
const section = (title: string, rows: string[][]): string => `${title}\n${columns(rows.map((row) => ["", ...row]))}`;
const titleOf = ({ name, instructions }: Asked): string => oneLine(name === "answer" ? instructions : name, 48);
const spelt = (outcome: Outcome, { levels }: Asked): string =>
  oneLine(outcomeText(outcome, levels), Array.isArray(outcome) ? 100 : 40);
const placeOf = ({ id, line }: Pick<Mistake, "id" | "line">, place: "line" | "id"): string =>
  place === "id" ? String(id).slice(0, 8) : `line ${line}`;

function summary(report: Report): string {
  const { rows, refused, failed, models, levelError, usage, certifiedAnswers: certified } = report;
  const answerers = Object.entries(models).map(([model, count]) => (count === rows ? model : `${model} (${count})`));
  const lost = refused + failed > 0 ? `; ${refused} refused and ${failed} failed, which the figures leave out` : "";
  const ofCertified =
    certified && `${percent(certified.rows / rows, 1)}, with an accuracy of ${fixed(certified.accuracy)}`;
  return section(`${rows} ${rows === 1 ? "answer" : "answers"} by ${answerers.join(", ")}${lost}`, [
    ["Accuracy", `${fixed(report.accuracy)} (95% interval ${range(report)})`],
    ["Brier score", fixed(report.brier)],
    ["Calibration error", fixed(report.ece)],
    ...(levelError === undefined ? [] : [["Scores' mean error", `${levelError.toFixed(2)} levels`]]),
    ...(ofCertified ? [["Certified answers", ofCertified]] : []),
    ...(usage.cost ? [["Cost", `$${usage.cost.toPrecision(3)}`]] : []),
  ]);
}

function breakdown(title: string, parts: [string, Metrics][]): string {
  const rows = parts.map(([name, it]) => [name, String(it.rows), ...figures(it)]);
  return section(title, [["", "rows", ...FIGURES], ...rows]);
}

function byQuestion({ questions }: Report): string[] {
  if (questions.length < 2) return [];
  const many = questions.length > MOST_QUESTIONS;
  const shown = many ? questions.toSorted((a, b) => a.accuracy - b.accuracy).slice(0, LISTED) : questions;
  const title = many ? `The weakest of ${questions.length} questions` : "By question";
  const parts = shown.map((question): [string, Metrics] => [titleOf(question), question]);
  return [breakdown(title, parts)];
}

function comparisons({ recorded }: Report): string[] {
  const row = (name: string, it: Side): string[] => [
    name,
    ...figures(it),
    percent(it.sure.share, 1),
    fixed(it.sure.accuracy),
  ];
  return Object.entries(recorded).map(([model, theirs]) =>
    section(`Beside the recorded answers of ${model}, on the same ${theirs.rows} rows`, [
      ["", ...FIGURES, "p ≥ 0.9", "accuracy of those"],
      row("this run", theirs.ours),
      row(model, theirs),
    ]),
  );
}

function errors({ confusions, mistakes, questions }: Report, place: "line" | "id"): string[] {
  if (mistakes.length === 0) return [];
  const mixUp = ({ question, label, said }: Pick<Mistake, "question" | "label" | "said">): string[] => [
    ...(questions.length > 1 ? [titleOf(question)] : []),
    `${spelt(label, question)} → ${spelt(said, question)}`,
  ];
  const commonest = confusions.slice(0, LISTED).map((it) => [`${it.count}×`, ...mixUp(it)]);
  const worst = mistakes.slice(0, LISTED).flatMap((it) => {
    return [
      [placeOf(it, place), `${mixUp(it).join("  ")} (p ${it.probability.toFixed(2)})`],
      ["", oneLine(it.input, 100)],
    ];
  });
  return [
    section("Commonest confusions (label → answer)", commonest),
    section("Worst mistakes (label → answer)", worst),
  ];
}

function certificates({ certificate, questions }: Report): string[] {
  if (!certificate) return [];
  if (questions.length > MOST_QUESTIONS) return [certificateText(certificate)];
  return questions.flatMap((question) => {
    const { certificate } = question;
    const title = questions.length > 1 ? `${titleOf(question)}\n` : "";
    return certificate ? title + certificateText(certificate, question.type) : [];
  });
}

/** Every tag, the weakest first, since each is a decision of its own. */
function byTag(question: Report["questions"][number], { micro, macro }: TagsF1, which: string): string {
  const rows = question.options
    .toSorted((a, b) => (a.f1 ?? 1) - (b.f1 ?? 1))
    .map((it) => [spelt(it.outcome, question), String(it.labelled), ...[it.precision, it.recall, it.f1].map(fixed)]);
  const title = `By tag${which} (micro F1 ${fixed(micro)}, macro F1 ${fixed(macro)}; accuracy counts whole sets)`;
  return section(title, [["", "rows", "precision", "recall", "F1"], ...rows]);
}

/** Of many options, those that are found least. */
function byOption({ questions }: Report): string[] {
  if (questions.length > MOST_QUESTIONS) return [];
  return questions.map((question) => {
    const { options, f1 } = question;
    if (f1) return byTag(question, f1, questions.length > 1 ? `: ${titleOf(question)}` : "");
    const many = options.length > MOST_QUESTIONS;
    const shown = many ? options.toSorted((a, b) => (a.recall ?? 1) - (b.recall ?? 1)).slice(0, LISTED) : options;
    const title = many ? `The least found of ${options.length} options` : "By option";
    return section(questions.length > 1 ? `${title}: ${titleOf(question)}` : title, [
      ["", "rows", "precision", "recall"],
      ...shown.map((it) => [spelt(it.outcome, question), String(it.labelled), fixed(it.precision), fixed(it.recall)]),
    ]);
  });
}

function againstBaseline({ baseline, questions }: Report, place: "line" | "id"): string[] {
  if (!baseline) return [];
  const { model, rows, accuracy, fixed: mended, broken, pValue, worse, changed, changes } = baseline;
  const verdict = section(`Against the baseline ${model}, on the same ${rows} rows`, [
    ["Accuracy", `${fixed(accuracy)} → ${fixed(accuracy + (mended - broken) / (rows || 1))}`],
    ["Changed answers", `${changed}: ${broken} broken, ${mended} fixed`],
    ["Paired test", `${worse ? "worse" : "not surely worse"} (p ${pValue.toPrecision(2)})`],
  ]);
  const listed = changes.slice(0, 2 * LISTED).flatMap((it) => {
    const [was, now] = [it.was, it.now].map((said) => (said === null ? "no answer" : spelt(said, it.question)));
    const which = questions.length > 1 ? `${titleOf(it.question)}  ` : "";
    return [
      [placeOf(it, place), `${which}${was} → ${now} (labelled ${spelt(it.label, it.question)})`],
      ["", oneLine(it.input, 100)],
    ];
  });
  return changed > 0
    ? [verdict, section("Changed answers, the broken first (baseline → this run)", listed)]
    : [verdict];
}

/** A report for people. A mistake is placed by its line in a file, or by its id in the journal. */
export function evalReport(report: Report, place: "line" | "id"): string {
  return [
    summary(report),
    ...(report.types ? [breakdown("By type", Object.entries(report.types))] : []),
    ...byQuestion(report),
    ...byOption(report),
    ...comparisons(report),
    section("By confidence", [
      ["from", "answered", "coverage", "accuracy"],
      ...report.thresholds.map((at) => [
        at.threshold.toFixed(2),
        String(at.answered),
        percent(at.coverage, 1),
        fixed(at.accuracy),
      ]),
    ]),
    ...errors(report, place),
    ...againstBaseline(report, place),
    ...certificates(report),
  ].join("\n\n");
}
