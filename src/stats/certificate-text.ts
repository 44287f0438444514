import type { Question } from "../core/questions.js";
import type { Certificate } from "./certify.js";

const percent = (share: number): string => `${Number((share * 100).toFixed(1))}%`;

/** A certificate in words: what holds and how to use it, or why nothing does. */
export function certificateText(certificate: Certificate, type: Question["type"] | undefined): string {
  const { rows } = certificate;
  const bound = `${Number((certificate.maxError * 100).toPrecision(6))}%`;
  if (!certificate.certified) {
    const { moreLabels } = certificate;
    return moreLabels === undefined
      ? `Nothing is certified at ${bound} error: even the surest of these ${rows} answers are wrong too often.\nAllow more error, or use a better model.`
      : `Nothing is certified at ${bound} error: too few labels (${rows}).\nAbout ${moreLabels} more ${moreLabels === 1 ? "is" : "are"} needed, picked at random.`;
  }
  const { threshold, answered, errors, coverage, error } = certificate;
  return [
    `Certified: from a confidence of ${threshold}, the error is under ${bound} (with 95% confidence).`,
    `That answers ${answered} of ${rows} rows (${percent(coverage)}), with ${errors} wrong (${percent(error)}).`,
    ...(type === "choice" ? [`Give decisionEdge { minConfidence: ${threshold} }.`] : []),
  ].join("\n");
}
