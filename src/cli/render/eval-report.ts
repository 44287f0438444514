import type { Outcome } from "../../core/questions.js";
import type { Side } from "../../eval/recorded.js";
import type { Asked, Report } from "../../eval/report.js";
import { certificateText } from "../../stats/certificate-text.js";
import type { Metrics } from "../../stats/metrics.js";
import { oneLine, outcomeText, percent } from "../../text/wording.js";
import { columns } from "./output.js";

const MOST_QUESTIONS = 12;
const LISTED = 5;

const fixed = (value: number | null | undefined): string => value?.toFixed(3) ?? "";
const range = ({ interval }: Metrics): string => interval.map(fixed).join(" to ");
const section = (title: string, rows: string[][]): string => `${title}\n${columns(rows.map((row) => ["", ...row]))}`;
const titleOf = ({ name, instructions }: Asked): string => oneLine(name === "answer" ? instructions : name, 48);
const spelt = (outcome: Outcome, { levels }: Asked): string => oneLine(outcomeText(outcome, levels), 40);

function summary(report: Report): string {
  const { rows, refused, failed, models, levelError, usage, certifiedAnswers: certified } = report;
  const answerers = Object.entries(models).map(([model, count]) => (count === rows ? model : `${model} (${count})`));
  const lost = refused + failed > 0 ? `; ${refused} refused and ${failed} failed, which the figures leave out` : "";
  return section(`${rows} ${rows === 1 ? "answer" : "answers"} by ${answerers.join(", ")}${lost}`, [
    ["Accuracy", `${fixed(report.accuracy)} (95% interval ${range(report)})`],
    ["Brier score", fixed(report.brier)],
    ["Calibration error", fixed(report.ece)],
    ...(levelError === undefined ? [] : [["Scores' mean error", `${levelError.toFixed(2)} levels`]]),
    ...(certified
      ? [
          [
            "Certified answers",
            `${percent(certified.rows / rows, 1)}, with an accuracy of ${fixed(certified.accuracy)}`,
          ],
        ]
      : []),
    ...(usage.cost ? [["Cost", `$${usage.cost.toPrecision(3)}`]] : []),
  ]);
}

function breakdown(title: string, parts: [string, Metrics][]): string {
  return section(title, [
    ["", "rows", "accuracy", "95% interval", "Brier", "ECE"],
    ...parts.map(([name, it]) => [
      name,
      String(it.rows),
      fixed(it.accuracy),
      range(it),
      fixed(it.brier),
      fixed(it.ece),
    ]),
  ]);
}

function byQuestion({ questions }: Report): string[] {
  if (questions.length < 2) return [];
  const many = questions.length > MOST_QUESTIONS;
  const shown = many ? questions.toSorted((a, b) => a.accuracy - b.accuracy).slice(0, LISTED) : questions;
  const title = many ? `The weakest of ${questions.length} questions` : "By question";
  return [
    breakdown(
      title,
      shown.map((question) => [titleOf(question), question]),
    ),
  ];
}

function comparisons({ recorded }: Report): string[] {
  const row = (name: string, it: Side): string[] => [
    name,
    fixed(it.accuracy),
    range(it),
    fixed(it.brier),
    fixed(it.ece),
    percent(it.sure.share, 1),
    fixed(it.sure.accuracy),
  ];
  return Object.entries(recorded).map(([model, theirs]) =>
    section(`Beside the recorded answers of ${model}, on the same ${theirs.rows} rows`, [
      ["", "accuracy", "95% interval", "Brier", "ECE", "p ≥ 0.9", "accuracy of those"],
      row("this run", theirs.ours),
      row(model, theirs),
    ]),
  );
}

function errors({ confusions, mistakes, questions }: Report, place: "line" | "id"): string[] {
  if (mistakes.length === 0) return [];
  const which = (question: Asked): string[] => (questions.length > 1 ? [titleOf(question)] : []);
  return [
    section(
      "Commonest confusions (label → answer)",
      confusions
        .slice(0, LISTED)
        .map(({ count, label, said, question }) => [
          `${count}×`,
          ...which(question),
          `${spelt(label, question)} → ${spelt(said, question)}`,
        ]),
    ),
    section(
      "Worst mistakes (label → answer)",
      mistakes.slice(0, LISTED).flatMap(({ line, id, input, question, label, said, probability }) => [
        [
          place === "id" ? String(id).slice(0, 8) : `line ${line}`,
          [
            ...which(question),
            `${spelt(label, question)} → ${spelt(said, question)} (p ${probability.toFixed(2)})`,
          ].join("  "),
        ],
        ["", oneLine(input, 100)],
      ]),
    ),
  ];
}

function certificates({ certificate, questions }: Report): string[] {
  if (!certificate) return [];
  if (questions.length > MOST_QUESTIONS) return [`All questions together\n${certificateText(certificate, undefined)}`];
  return questions.flatMap((question) => {
    const title = questions.length > 1 ? `${titleOf(question)}\n` : "";
    return question.certificate ? title + certificateText(question.certificate, question.type) : [];
  });
}

/** A report for people. A mistake is placed by its line in a file, or by its id in the journal. */
export function evalReport(report: Report, place: "line" | "id"): string {
  return [
    summary(report),
    ...(report.types ? [breakdown("By type", Object.entries(report.types))] : []),
    ...byQuestion(report),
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
    ...certificates(report),
  ].join("\n\n");
}
