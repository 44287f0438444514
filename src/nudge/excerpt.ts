import { redact } from "../text/redact.js";

/** The most characters of each text that a judge is sent, or that are stored. */
export const EXCERPT = { request: 2000, reply: 3000 };

const GAP = "\n[…]\n";

/** A long text's first third and last two thirds, since the question or the promise is nearly always at the end. */
export function headAndTail(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = Math.floor((most - GAP.length) / 3);
  return `${text.slice(0, head)}${GAP}${text.slice(head + GAP.length - most)}`.toWellFormed();
}

/** How much of a text is searched for secrets. Its own cut lies far inside the part that an excerpt drops. */
const SEARCHED = 200_000;

/** Redacts first: a cut through a secret would leave a piece that no rule knows. */
export const excerpt = async (text: string, most: number): Promise<string> =>
  headAndTail((await redact(headAndTail(text.trim(), SEARCHED))).trim(), most);
