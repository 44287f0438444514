// How a learned question reads mail, HTML and conversations, alike in learning and in answering.
import { z } from "zod";
import { topIndex } from "../../core/confidence.js";
import type { Input, Question } from "../../core/questions.js";
import type { FollowUp } from "../../text/follow-up.js";
import { readingsOf, SCOPES, withTheRest } from "../../text/readings.js";
import { similarity } from "./centroids.js";
import { backgroundOf, type Head } from "./head.js";

export const storedReading = z.object({
  scope: z.enum(SCOPES),
  /** Rows had more than turns up to the latest. If none had, no weight knows what to make of it. */
  context: z.boolean(),
  /** Most rows were mails or conversations, so the head knows how far a latest message decides. */
  marked: z.boolean().optional(),
});
export type StoredReading = z.infer<typeof storedReading>;

export interface ReadInput {
  followUp: FollowUp;
  isMarked: boolean;
  hasContext: boolean;
  /** As a row is read, and so as a certificate was earned. */
  asRow: Input;
  alone: Input;
  withEarlier: Input;
}

/** With no `reading`, which older files lack, the input is taken as it is. */
export async function readInput(input: Input, reading: StoredReading | undefined): Promise<ReadInput> {
  if (!reading)
    return { followUp: "no", isMarked: false, hasContext: false, asRow: input, alone: input, withEarlier: input };
  const { followUp, isMarked, hasContext, read } = await readingsOf(input, reading.scope);
  const beside = { after: reading.context, context: reading.context };
  const alone = read(beside);
  const withEarlier = followUp === "no" ? alone : read({ ...beside, earlier: true });
  return { followUp, isMarked, hasContext, asRow: followUp === "wholly" ? withEarlier : alone, alone, withEarlier };
}

export const readWithTheRest = (input: Input, { scope, context }: StoredReading): Promise<Input> =>
  withTheRest(input, scope, { after: context, context });

/** The least similarity to its outcome's rows at which a follow-up speaks for itself, as "yes" does if that is an option. */
const FAMILIAR = { no: 0, maybe: 0.45, wholly: 0.75 };
const LIKELY = 0.5;

/** Whether a follow-up that was read alone needs no earlier turn. */
export function isSettled(
  question: Question,
  { centroids }: Head,
  followUp: FollowUp,
  embedding: Float32Array,
  distribution: readonly number[],
): boolean {
  const top = topIndex(distribution);
  const isFamiliar = centroids[top]?.some((centroid) => similarity(embedding, centroid) >= FAMILIAR[followUp]);
  return top !== backgroundOf(question) && (distribution[top] ?? 0) >= LIKELY && isFamiliar === true;
}
