import { certificateText } from "../stats/certificate-text.js";
import { counted, dollars, grouped, oneLine, outcomeText, percent } from "../text/wording.js";
import type { Dispute } from "./disputes.js";
import type { QuestionReport } from "./learn-question.js";
import type { TeacherReport } from "./teacher.js";

const FEATURES = { embeddings: "embeddings", ngrams: "n-grams", reader: "the reader's scores" };
const MOST_NAMES = 12;
const MOST_DISPUTES = 20;

const list = (items: readonly string[]): string => new Intl.ListFormat("en-GB").format(items);

function certificateLines({ certificate, type }: QuestionReport): string[] {
  if (!certificate) return ["Nothing is certified, so a cascade would pass every answer on. Add --max-error 0.05."];
  const source = certificate.certified
    ? `${certificate.rows} more rows were held out to certify it.`
    : `${counted(certificate.rows, "row")} could be held out to certify it.`;
  return [source, ...certificateText(certificate, type, true).split("\n")];
}

function disputeLine({ row, line, id, input, label, suggested, confidence }: Dispute): string {
  const place = line ? `line ${line}` : (id ?? `row ${row}`);
  return `  ${place}: ${outcomeText(label)} → ${outcomeText(suggested)} (${confidence.toFixed(2)})  ${oneLine(input, 60)}`;
}

function disputeLines({ disputed }: QuestionReport): string[] {
  if (disputed.length === 0) return [];
  const more = disputed.length - MOST_DISPUTES;
  return [
    `${counted(disputed.length, "label")} may be wrong:`,
    ...disputed.slice(0, MOST_DISPUTES).map(disputeLine),
    ...(more > 0 ? [`  and ${grouped(more)} more, which --json lists.`] : []),
  ];
}

function questionLines(name: string, report: QuestionReport): string {
  const { rows, modelLabelled, features, crossValidated: checked, withoutExamples } = report;
  const unseen = withoutExamples.slice(0, MOST_NAMES);
  if (withoutExamples.length > MOST_NAMES) unseen.push(`${withoutExamples.length - MOST_NAMES} more`);
  return [
    `${name}: learned from ${counted(rows, "row")}, on ${list(features.map((feature) => FEATURES[feature]))}.`,
    ...(modelLabelled
      ? [`A model labelled ${grouped(modelLabelled)} of them. Only people's labels measure or certify the file.`]
      : []),
    ...(checked
      ? [
          `Out of fold, ${percent(checked.accuracy, 1)} of ${checked.rows} were right, with a calibration error of ${checked.ece.toFixed(3)}.`,
          ...(checked.f1
            ? [
                `That counts whole sets of tags. Micro F1 is ${checked.f1.micro.toFixed(3)}, and macro F1 ${checked.f1.macro.toFixed(3)}.`,
              ]
            : []),
        ]
      : []),
    ...(unseen.length > 0 ? [`It saw no example of ${list(unseen)}.`] : []),
    ...certificateLines(report),
    ...disputeLines(report),
  ].join("\n  ");
}

/** What a teacher did, and what that cost. */
export function teacherReport(report: TeacherReport): string {
  const { model, labelled, asked, usage } = report;
  const left = (["unsure", "refused", "failed"] as const).filter((outcome) => report[outcome] > 0);
  const counts = left.map((outcome) => `${grouped(report[outcome])} ${outcome}`);
  const tokens = counted(usage.inputTokens + usage.outputTokens, "token");
  const cost = usage.cost === undefined ? "" : `, ${dollars(usage.cost)}`;
  return [
    `${model} gave ${counted(labelled, "label")}.`,
    ...(left.length > 0 ? [`Left unlabelled: ${counts.join(", ")}.`] : []),
    ...(report.failed > 0 ? ["The same command tries the failed ones again, and no others."] : []),
    asked > 0 ? `This run asked about ${counted(asked, "text")}: ${tokens}${cost}.` : "This run asked nothing.",
  ].join("\n  ");
}

/** What was learned for each question, and where it went. */
export function learnReport(reports: Record<string, QuestionReport>, out: string, bytes: number): string {
  const questions = Object.entries(reports).map(([name, report]) => questionLines(name, report));
  return [...questions, `Wrote ${out} (${Math.ceil(bytes / 1000)} kB).`].join("\n\n");
}
