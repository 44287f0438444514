// The one rule: a certificate is of one revision of one model, on one question, from a random sample that people or
// outcomes labelled and that the model never learned from. Nothing says "certified" but through `certificateFor`.
import type { Source } from "../core/model.js";
import { type Certificate, certify, fewestRows, RISK, type Uncertified } from "./certify.js";
import type { Graded } from "./cuts.js";

/** A labelled answer, and all that the rule asks about it. */
export interface Sampled extends Graded {
  /** Whether it was picked at random, and labelled by a person or an outcome. */
  random: boolean;
  source: Source;
  /** When the decision was made, if it is from a journal. */
  time?: string;
  /** Anything that is the same for one question and differs between two. Left out where there is one. */
  question?: unknown;
}

export interface SampleOptions {
  maxError: number;
  /** For one who looks again as labels arrive. The rows must then be in the order in which they were drawn. */
  watched?: boolean;
}

const LOOKS = 8;

/** One revision of one model, by name. */
export const answererOf = ({ model, revision }: Source): string => (revision ? `${model}@${revision}` : model);

/** A learned file's answer that has no revision is from an old journal or a server, and cannot tell either. */
const cannotTell = ({ model, revision, seen }: Source): boolean =>
  seen === null || (revision === undefined && model.endsWith(".sayso.json"));

/** Once a file has learned the hard decisions of a period, those that are left flatter it, however they are drawn. */
export const isPickedOver = ({ time, source: { pickedUntil } }: Pick<Sampled, "time" | "source">): boolean =>
  time !== undefined && pickedUntil !== undefined && time <= pickedUntil;

/** Each look is a chance to pass by luck, so there are few, at counts that double, and they share the risk. */
function atFixedCounts(sample: readonly Sampled[], maxError: number): Certificate {
  const risk = RISK / LOOKS;
  const first = Math.ceil(fewestRows(maxError, risk) / 10) * 10;
  const counts = Array.from({ length: LOOKS }, (_, look) => first * 2 ** look);
  const fresh = sample.filter(({ source }) => !source.seen);
  const last = fresh[(counts.findLast((count) => count <= fresh.length) ?? 0) - 1];
  const certificate = atOnce(sample.slice(0, last ? sample.indexOf(last) + 1 : 0), maxError, risk);
  if (certificate.certified) return certificate;
  const now = atOnce(sample, maxError, risk);
  const { moreLabels, obstacle } = now.certified ? { moreLabels: 1, obstacle: undefined } : now;
  const next = moreLabels && counts.find((count) => count >= fresh.length + moreLabels);
  return { certified: false, maxError, rows: fresh.length, obstacle, ...(next && { moreLabels: next - fresh.length }) };
}

function atOnce(sample: readonly Sampled[], maxError: number, risk?: number): Certificate {
  const fresh = sample.filter(({ source }) => !source.seen);
  return certify(fresh, maxError, { repeats: sample.filter(({ source }) => source.seen), risk });
}

/** The certificate that these answers earn, or what stands in its way. */
export function certificateFor(answers: readonly Sampled[], { maxError, watched }: SampleOptions): Certificate {
  const drawn = answers.filter(({ random }) => random);
  const sample = drawn.filter((answer) => !isPickedOver(answer));
  const none = (obstacle: Uncertified["obstacle"]): Uncertified => ({
    certified: false,
    maxError,
    rows: sample.length,
    obstacle,
  });
  const models = [...new Set(answers.map(({ source }) => answererOf(source)))];
  if (new Set(answers.map(({ question }) => question)).size > 1) return none("questions");
  if (models.length > 1) return { ...none("models"), models };
  if (answers.some(({ source }) => cannotTell(source))) return none("old-file");
  const certificate = watched ? atFixedCounts(sample, maxError) : atOnce(sample, maxError);
  if (certificate.certified) return { ...certificate, of: models[0] || undefined };
  // Where most rows had to be left out, that is the thing to say.
  if (certificate.obstacle || !certificate.moreLabels || certificate.rows >= answers.length / 2) return certificate;
  if (sample.length < drawn.length / 2) return { ...certificate, obstacle: "picked-over" };
  return { ...certificate, obstacle: drawn.length < answers.length / 2 ? "not-random" : "seen" };
}
