// From what a chat model gave to a share for each label. Nothing here makes it surer than it was.
import { isRecord } from "../../core/records.js";
import { quote } from "../../core/suggest.js";
import { sum } from "../../stats/sum.js";
import { parseJson } from "../../text/parse-json.js";
import type { Candidate, Completion } from "../../wire/chat-client.js";
import { BadReply } from "../../wire/client.js";

/** With less than this on all the labels together, the model meant to say something else. */
const LEAST_MASS = 0.1;
/** With less than this, the answer is drawn towards even. */
const FULL_MASS = 0.5;

const THINKING = /^\s*(<\|?|\[)(think|thought|reason|channel)/i;

export interface Shares {
  shares: number[];
  /** Much of the model's probability was on no label. */
  doubtful: boolean;
}

function sharesOf(weights: readonly number[], mass: number): Shares {
  const [total, trust] = [sum(weights), Math.min(1, mass / FULL_MASS)];
  return {
    shares: weights.map((weight) => (trust * weight) / total + (1 - trust) / weights.length),
    doubtful: trust < 1,
  };
}

export const thinks = ({ thought, text, candidates }: Completion): boolean =>
  thought || THINKING.test(text || (candidates[0]?.token ?? ""));

/** `Yes`, ` yes` and `**YES` are one label. Some servers show a token's leading space as ▁ or Ġ. */
const labelIn = ({ token }: Candidate): string => token.replace(/^[\s▁Ġ*("]+|[\s*.,:)"]+$/g, "").toLowerCase();

export function firstTokenShares({ candidates, text }: Completion, labels: readonly string[]): Shares {
  const listed = labels.map((label) => candidates.filter((each) => labelIn(each) === label.toLowerCase()));
  const massOf = (some: Candidate[]): number => sum(some.map(({ probability }) => probability));
  const mass = massOf(listed.flat());
  if (mass < LEAST_MASS) {
    const said = quote(text.trim() || (candidates[0]?.token ?? ""));
    throw new BadReply(`${said}, and put only ${(100 * mass).toFixed(1)}% on the answers that were offered`);
  }
  // A label that the host did not list is not impossible. It has at most the last token's share, and what is left over.
  const leftOver = Math.max(0, 1 - massOf(candidates)) / listed.filter((some) => some.length === 0).length;
  const unlisted = Math.min(leftOver, ...candidates.map(({ probability }) => probability));
  return sharesOf(
    listed.map((some) => (some.length > 0 ? massOf(some) : unlisted)),
    mass,
  );
}

/** The JSON in a reply, which may stand in a code fence or after some thinking. */
export function statedIn(completion: Completion): Record<string, unknown> {
  const { text, cut } = completion;
  const [before = "", ...after] = text.split(/<\/think\w*>|\[\/think\]/i);
  const answer = after.at(-1) ?? (THINKING.test(before) ? "" : before);
  const json = parseJson(answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1));
  if (isRecord(json)) return json;
  if (thinks(completion) && !answer.trim()) throw new BadReply("thinking, and no answer after it");
  throw new BadReply(cut ? "more text than it had tokens for" : `${quote(answer.trim())} in place of probabilities`);
}

export function statedShares(stated: unknown, labels: readonly string[]): Shares {
  const weights = labels.map((label) => {
    const value = isRecord(stated) ? stated[label] : undefined;
    if (typeof value === "number" && value >= 0 && value <= 1) return value;
    throw new BadReply("no probability from 0 to 1 for each answer");
  });
  if (sum(weights) < LEAST_MASS) throw new BadReply("almost no probability on any answer");
  return sharesOf(weights, sum(weights));
}
