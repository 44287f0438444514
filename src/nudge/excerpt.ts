import { padded } from "../text/phrases.js";
import { redact } from "../text/redact.js";
import { oneLine } from "../text/wording.js";

/** The most characters of each text that a judge is sent, or that are stored. */
export const EXCERPT = { request: 2000, reply: 3000 };

const GAP = "\n[…]\n";

/** A long text's first third and last two thirds, since the question or the promise is nearly always at the end. */
export function headAndTail(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = Math.floor((most - GAP.length) / 3);
  return `${text.slice(0, head)}${GAP}${text.slice(head + GAP.length - most)}`.toWellFormed();
}

/** How much of each end of a text is searched for secrets. */
const SEARCHED = 100_000;
/** Longer than any secret. So much is dropped beside a cut that was made before the search. */
const MARGIN = 20_000;

async function redactedEnds(text: string): Promise<string> {
  if (text.length <= 2 * SEARCHED) return redact(padded(text));
  const [head, tail] = [await redact(text.slice(0, SEARCHED)), await redact(text.slice(-SEARCHED))];
  return `${head.slice(0, -MARGIN)}${GAP}${tail.slice(MARGIN)}`.toWellFormed();
}

/** Redacts first: a cut through a secret would leave a piece that no rule knows. */
export const excerpt = async (text: string, most: number): Promise<string> =>
  headAndTail((await redactedEnds(text.trim())).trim(), most);

/** A text's start, redacted, on one line. */
export const opening = async (text: string, most: number): Promise<string> =>
  oneLine(await redact(text.trim().slice(0, most + MARGIN)), most);
