// The reader weighs every turn that it sees, marked or not. So the latest turn is read alone, and where there is more
// that may bear on it, once again with that. The two readings have an equal say. A question that they leave open is
// asked of the rest.
import type { Input, SingleQuestions } from "../../core/questions.js";
import { softmax } from "../../core/softmax.js";
import { readingsOf, type Scope, scopeOf, withTheRest } from "../../text/readings.js";
import type { Answerer } from "./protocol.js";
import { isFlat } from "./reader/distribution.js";
import { doubtAbout, doubted, isBlank, isOpen, LEAST_PROBABILITY } from "./second-reading.js";

type Reply = Awaited<ReturnType<Answerer>>;
/** `input` is JSON. `truncate` holds whatever the call says. */
type Read = (input: string, questions: SingleQuestions, truncate?: true) => Promise<Reply>;

/** Part of the embedded model's revision. Raise it when a change here or in `readings.ts` changes an answer. */
export const READING_REVISION = 1;

const EVERYTHING = { earlier: true, after: true, context: true };
/** A signature lends any mail some likeness to an advertisement or an invoice, so a yes from it has to be clear. */
const CLEAR_YES = 0.75;

/** `inputs` are read first, as JSON, and the last is the fullest. The others are for a question that those leave open. */
async function planFor(input: Input, scope: Scope) {
  const { followUp, isMarked, read } = await readingsOf(input, scope);
  const inputs = followUp === "wholly" ? [read(EVERYTHING)] : [read({ after: true }), read(EVERYTHING)];
  const rest = isMarked ? await withTheRest(input, scope, EVERYTHING) : undefined;
  const signed = isMarked && scope === "latest" ? (await readingsOf(input, "signed")).read({ after: true }) : undefined;
  return { followUp, rest, signed, inputs: [...new Set(inputs.map((one) => JSON.stringify(one)))] };
}

function geometricMean([first = [], ...others]: readonly number[][]): number[] {
  if (others.length === 0) return first;
  const sumOfLogs = (outcome: number): number =>
    [first, ...others].reduce((sum, one) => sum + Math.log((one[outcome] ?? 0) + LEAST_PROBABILITY), 0);
  return softmax(first.map((_, outcome) => sumOfLogs(outcome) / (others.length + 1)));
}

/** Answers each question from as much of a mail, a page or a conversation as it is about. */
export async function answerInContext(
  input: Input,
  questions: SingleQuestions,
  verbatim: boolean,
  read: Read,
): Promise<Reply> {
  const plans = new Map<Scope, ReturnType<typeof planFor>>();
  const planned = await Promise.all(
    Object.entries(questions).map(async ([name, question]) => {
      const scope = verbatim ? "verbatim" : scopeOf(question);
      const plan = plans.get(scope) ?? planFor(input, scope);
      plans.set(scope, plan);
      return { name, question, ...(await plan) };
    }),
  );
  const replies = await Promise.all(
    [...new Set(planned.flatMap(({ inputs }) => inputs))].map(async (json) => {
      const asked = planned.filter(({ inputs }) => inputs.includes(json));
      const reply = await read(json, Object.fromEntries(asked.map(({ name, question }) => [name, question])));
      return { json, names: asked.map(({ name }) => name), ...reply };
    }),
  );
  let tokens = replies.reduce((sum, reply) => sum + reply.tokens, 0);
  const warnings = new Set<string>();
  const distributions = planned.map(async ({ name, question, followUp, inputs, rest, signed }) => {
    const own = replies
      .filter(({ json }) => inputs.includes(json))
      .map((reply) => ({ ...reply, distribution: reply.distributions[reply.names.indexOf(name)] ?? [] }));
    // A reading that is out of its depth leaves the word to the other, and so does a follow-up that says nothing alone.
    const telling = own.filter(
      ({ json, distribution }) =>
        !isFlat(distribution) && (followUp === "no" || json === inputs.at(-1) || !isBlank(question, distribution)),
    );
    const used = telling.length > 0 ? telling : own;
    for (const warning of used.flatMap((reply) => reply.warnings)) warnings.add(warning);
    const first = geometricMean(used.map(({ distribution }) => distribution));
    if (rest === undefined || !isOpen(question, first)) return first;

    async function readFrom(part: Input): Promise<number[]> {
      const json = JSON.stringify(part);
      if (inputs.includes(json)) return first;
      // A long history must not have a short message refused.
      const reply = await read(json, { [name]: question }, true);
      tokens += reply.tokens;
      return reply.distributions[0] ?? first;
    }
    const unsure = doubted(question, first, await readFrom(rest));
    if (!unsure) return first;
    if (question.type === "predicate" && signed !== undefined) {
      const found = await readFrom(signed);
      if (!isBlank(question, found) && Math.max(...found) >= CLEAR_YES) return found;
    }
    warnings.add(doubtAbout("the embedded model", name));
    return unsure;
  });
  return { distributions: await Promise.all(distributions), tokens, warnings: [...warnings] };
}
