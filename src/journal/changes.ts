// Several people may label at once, so a label is saved only over the one that its giver was shown.
import { type Outcome, sameOutcome } from "../core/questions.js";
import type { Label } from "./entry.js";

/** The source of a label that was disputed and then given again. It is not offered a third time. */
export const SECOND_LOOK = "second look";

export type LabelChange = {
  id: string;
  name: string;
  /** The label that was shown, or for an undo the one that was saved. */
  over: Label | null;
} & ({ label: Omit<Label, "time"> } | { restore: Label | null });

export interface Changed {
  /** False where somebody else's label stands in the way. */
  isSaved: boolean;
  before: Label | null;
  after: Label | null;
}

const isSame = (a: Label | null, b: Label | null): boolean =>
  a?.time === b?.time && a?.source === b?.source && sameOutcome(a?.value, b?.value);

/** What a change comes to, where the label is now `before`. `read` checks a value against the question. */
export function changed(before: Label | null, change: LabelChange, read: (value: Outcome) => Outcome): Changed {
  const refused = { isSaved: false, before, after: before };
  if ("restore" in change) {
    const after = change.restore && { ...change.restore, value: read(change.restore.value) };
    return isSame(before, change.over) ? { isSaved: true, before, after } : refused;
  }
  const value = read(change.label.value);
  if (before && !isSame(before, change.over) && !sameOutcome(before.value, value)) return refused;
  // Its time tells it from the last, so that one who agrees with a label keeps its giver from taking it back.
  const time = new Date(Math.max(Date.now(), before ? Date.parse(before.time) + 1 : 0)).toISOString();
  const random = change.label.random || before?.random === true;
  return { isSaved: true, before, after: { value, source: change.label.source, random, time } };
}

/** Correcting only those random labels that a model disputes would make the sample flatter it. */
export const isOpenToDispute = (label: Label | undefined): boolean =>
  label !== undefined && !label.random && label.source !== SECOND_LOOK;
