// A text of more than one row. Whether one window decides ("Is a refund asked for?", "Is it free of passwords?") or
// most of them do ("Is it about sport?") is in the question, so the two that disagree most are read again together.
import { topIndex } from "../../../core/confidence.js";
import { softmax } from "../../../core/softmax.js";
import { spansOf } from "../windows.js";

const WHOLE_TOKENS = 448;
const WINDOW_TOKENS = 224;
/** How much of an object's short members, such as a question beside its document, goes into every window. */
const CONTEXT_TOKENS = 96;

export interface Odds {
  /** The log-odds of each read, in the most telling windows. */
  telling: number[];
  /** The same, as the median over all windows. */
  typical: number[];
  windows: number;
}

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] ?? 0;

/** `odds` reads some tokens. `isOpen` says that a further outcome, no or "none fits", stands at 0. */
export async function readInWindows(
  members: readonly number[][],
  isOpen: boolean,
  odds: (ids: number[]) => Promise<number[]>,
): Promise<Odds> {
  const all = members.flat();
  if (all.length <= WHOLE_TOKENS) {
    const whole = await odds(all);
    return { telling: whole, typical: whole, windows: 1 };
  }
  const [context, body]: [number[], number[]] = [[], []];
  for (const ids of members) {
    const part = context.length + ids.length <= CONTEXT_TOKENS ? context : body;
    for (const id of ids) part.push(id);
  }
  const spans = spansOf(body.length, WINDOW_TOKENS);
  const byWindow = await Promise.all(spans.map((span) => odds([...context, ...body.slice(...span)])));
  const typical = (byWindow[0] ?? []).map((_, read) => median(byWindow.map((own) => own[read] ?? 0)));

  // The two outcomes that any window is surest of, each in its best window. With several options, filler is no rival.
  const shares = byWindow.map((own) => softmax(isOpen ? [...own, 0] : own).slice(0, Math.max(2, own.length)));
  const peaks = (shares[0] ?? []).map((_, outcome) => {
    const column = shares.map((own) => own[outcome] ?? 0);
    return { share: Math.max(...column), span: spans[topIndex(column)] ?? [0, 0] };
  });
  const chosen = peaks.sort((a, b) => b.share - a.share).slice(0, 2);
  const kept = body.filter((_, at) => chosen.some(({ span: [from, to] }) => from <= at && at < to));
  return { telling: await odds([...context, ...kept]), typical, windows: spans.length };
}

/** The more windows, the likelier that one stands out by chance, so what sets the telling ones apart counts for less. */
export function discounted({ telling, typical, windows }: Odds, perLogWindow: number): number[] {
  const chance = perLogWindow * Math.log(windows);
  return telling.map((odds, read) => odds - Math.max(-chance, Math.min(chance, odds - (typical[read] ?? 0))));
}
