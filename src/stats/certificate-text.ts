import type { Question } from "../core/questions.js";
import type { Certificate, Uncertified } from "./certify.js";

const percent = (share: number): string => `${Number((share * 100).toFixed(1))}%`;

/** Why nothing is certified, and what to do. */
function shortfall({ rows, moreLabels, obstacle, models = [] }: Uncertified): string {
  const more = `About ${moreLabels} more ${moreLabels === 1 ? "is" : "are"} needed, picked at random`;
  switch (obstacle) {
    case "questions":
      return "the rows are of several questions.\nMeasure one question at a time.";
    case "models":
      return `the answers are by several models (${models.slice(0, 5).join(", ")}).\nMeasure one alone: choose it on the page, or with --model or --answered-by.`;
    case "old-file":
      return "the learned file, or this record of its answers, is too old to tell which rows it learned from.\nMake the file again with `sayso learn --max-error`, and measure it with --model.";
    case "not-random":
      return `too few of the labels were picked at random (${rows}).\n${more}, as \`sayso log --pick random\` does.`;
    case "picked-over":
      return `the model learned chosen decisions of this period, so the rest would flatter it (${rows} are newer).\n${more} from newer decisions.`;
    case "seen":
      return `the model was made from these rows (${rows} are new to it).\n${more} from newer input.`;
    case "repeats":
      return "texts that come again and again are answered wrong too often.\nAnswer those by a rule, or check their labels and learn again.";
    case undefined:
      return moreLabels === undefined
        ? `even the surest of these ${rows} answers are wrong too often.\nMore labels like these will not help: allow more error, or use a better model.`
        : `too few labels (${rows}).\n${more}.`;
  }
}

/** A certificate in words: what holds and how to use it, or why nothing does. `isStored` says that it is in a file. */
export function certificateText(certificate: Certificate, type?: Question["type"], isStored = false): string {
  const bound = `${Number((certificate.maxError * 100).toPrecision(6))}%`;
  if (!certificate.certified) return `Nothing is certified at ${bound} error: ${shortfall(certificate)}`;
  const { threshold, answered, rows, errors, coverage, error, of } = certificate;
  return [
    `Certified: from a confidence of ${threshold}, the error${of ? ` of ${of}` : ""} is under ${bound} (with 95% confidence).`,
    `That answers ${answered} of ${rows} rows (${percent(coverage)}), with ${errors} wrong (${percent(error)}).`,
    ...(type === "choice" ? [`Give decisionEdge { minConfidence: ${isStored ? '"certified"' : threshold} }.`] : []),
  ].join("\n");
}
