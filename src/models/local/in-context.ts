// The reader weighs every turn that it sees, marked or not. So the latest turn is read alone, and where there is more
// that may bear on it, once again with that. The two readings have an equal say.
import { topIndex } from "../../core/confidence.js";
import { catchAllOf, type Input, outcomesOf, type SingleQuestion, type SingleQuestions } from "../../core/questions.js";
import { softmax } from "../../core/softmax.js";
import type { FollowUp } from "../../text/follow-up.js";
import { readingsOf, type Scope, scopeOf } from "../../text/readings.js";
import type { Answerer } from "./protocol.js";
import { isFlat } from "./reader/distribution.js";

type Reply = Awaited<ReturnType<Answerer>>;
/** `input` is JSON. */
type Read = (input: string, questions: SingleQuestions) => Promise<Reply>;

/** Part of the embedded model's revision. Raise it when a change here or in `readings.ts` changes an answer. */
export const READING_REVISION = 1;

const LEAST_PROBABILITY = 1e-9;

/** The inputs to read, as JSON. The last is the fullest. */
async function planFor(input: Input, scope: Scope): Promise<{ followUp: FollowUp; inputs: string[] }> {
  const { followUp, read } = await readingsOf(input, scope);
  const all = read({ earlier: true, after: true, context: true });
  const inputs = followUp === "wholly" ? [all] : [read({ after: true }), all];
  return { followUp, inputs: [...new Set(inputs.map((one) => JSON.stringify(one)))] };
}

/** Whether nothing was found: a no, or the catch-all. */
function isBlank(question: SingleQuestion, distribution: readonly number[]): boolean {
  const top = outcomesOf(question)[topIndex(distribution)];
  return top === (question.type === "choice" ? catchAllOf(question) : false);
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
  const scopeFor = (question: SingleQuestion): Scope => (verbatim ? "verbatim" : scopeOf(question));
  const scopes = [...new Set(Object.values(questions).map(scopeFor))];
  const plans = new Map(await Promise.all(scopes.map(async (one) => [one, await planFor(input, one)] as const)));
  const planOf = (question: SingleQuestion) =>
    plans.get(scopeFor(question)) ?? { followUp: "no", inputs: [] as string[] };
  const replies = await Promise.all(
    [...new Set([...plans.values()].flatMap(({ inputs }) => inputs))].map(async (json) => {
      const asked = Object.entries(questions).filter(([, question]) => planOf(question).inputs.includes(json));
      return { json, names: asked.map(([name]) => name), ...(await read(json, Object.fromEntries(asked))) };
    }),
  );
  const warnings = new Set<string>();
  const distributions = Object.entries(questions).map(([name, question]) => {
    const { followUp, inputs } = planOf(question);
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
    return geometricMean(used.map(({ distribution }) => distribution));
  });
  return { distributions, tokens: replies.reduce((sum, { tokens }) => sum + tokens, 0), warnings: [...warnings] };
}
