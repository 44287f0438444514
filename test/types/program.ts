// A user's program, which test/types.test.ts compiles and nothing runs.
import {
  type ChoiceAnswer,
  type CustomModel,
  choice,
  choose,
  type DecisionModel,
  decide,
  type PredicateAnswer,
  predicate,
  type Questions,
  rate,
  score,
  withRetry,
} from "sayso";
import { learn } from "sayso/learn";
import { expectTypeOf } from "vitest";
import questions from "./questions.json" with { type: "json" };

const input = "text";

const { answers: imported } = await decide({ input, questions });
expectTypeOf(imported.urgent).toEqualTypeOf<PredicateAnswer>();
expectTypeOf(imported.spam).toEqualTypeOf<PredicateAnswer | ChoiceAnswer<"true">>();
expectTypeOf(imported.team.choice).toEqualTypeOf<"refund" | "other">();
expectTypeOf(imported.topics.tags).toEqualTypeOf<("price" | "speed")[] | undefined>();
expectTypeOf(imported.mood.level).toEqualTypeOf<string>();
await learn({ rows: [], questions });
// @ts-expect-error a type that is written out has to be one of the three
await decide({ input, questions: { a: { type: "predicat", instructions: "Is it?" } } });
// @ts-expect-error a choice needs options
await decide({ input, questions: { a: { type: "choice", instructions: "Which?" } } });

export const generic = <Q extends Questions>(questions: Q) => decide({ input, questions });

declare const names: string[];
const { answers } = await decide({
  input,
  questions: {
    listed: choice("Which?", ["a", "b"], { catchAll: "b", examples: { a: ["An a"] } }),
    unknown: choice("Which?", names),
    mood: score("How upset?", ["calm", "furious"]),
    plain: { type: "score", instructions: "How much?", levels: ["low", "high"] },
    written: { type: "choice", instructions: "Which?", options: { a: null, b: null }, examples: { a: ["An a"] } },
  },
});
expectTypeOf(answers.listed.choice).toEqualTypeOf<"a" | "b">();
expectTypeOf(answers.unknown.choice).toEqualTypeOf<string>();
expectTypeOf(answers.mood.level).toEqualTypeOf<"calm" | "furious">();
expectTypeOf(answers.plain.level).toEqualTypeOf<"low" | "high">();
expectTypeOf(answers.written.choice).toEqualTypeOf<"a" | "b">();
expectTypeOf((await choose(input, "Which?", ["a", "b"], { examples: { b: ["A b"] } })).choice).toEqualTypeOf<
  "a" | "b"
>();
expectTypeOf((await rate(input, "How much?", ["low", "high"])).level).toEqualTypeOf<"low" | "high">();
// @ts-expect-error examples are for the options
choice("Which?", ["a", "b"], { examples: { c: ["A c"] } });
// @ts-expect-error an option has a list of them
choice("Which?", { a: null, b: null }, { examples: { a: "An a" } });

declare const maybe: { signal?: AbortSignal; model?: string; verbatim?: boolean; trace?: string };
const { signal, model, verbatim, trace } = maybe;
await decide({ input, questions: { a: predicate("Is it?") }, signal, model, verbatim, headers: { trace } });

const own: CustomModel = { id: "own", decide: async () => ({ answers: { a: { type: "predicate", probability: 1 } } }) };
expectTypeOf(withRetry(own)).toEqualTypeOf<DecisionModel>();
expectTypeOf<DecisionModel>().toExtend<CustomModel>();
