import { expectTypeOf } from "vitest";
import { type Answer, choice, decide, predicate, type Questions, score, tags } from "../entries/index.js";

const { answers } = await decide({
  input: "text",
  questions: {
    urgent: predicate("Is it urgent?"),
    team: choice("Which team?", { refund: "Wants money back", other: null }),
    floor: choice("Which floor?", { 1: null, 2: null }),
    mood: score("How upset?", ["calm", "furious"]),
    topics: tags("What about?", { price: "What it costs", speed: null }),
    listed: tags("What about?", ["a", "b"]),
    written: { type: "tags", instructions: "What about?", options: { c: null } },
    plain: { type: "choice", instructions: "Which?", options: { a: null, b: null } },
  },
});
expectTypeOf(answers.urgent.probability).toEqualTypeOf<number>();
expectTypeOf(answers.team.choice).toEqualTypeOf<"refund" | "other">();
expectTypeOf(answers.team.probabilities).toEqualTypeOf<Record<"refund" | "other", number>>();
expectTypeOf(answers.floor.choice).toEqualTypeOf<"1" | "2">();
expectTypeOf(answers.mood.probabilities).toEqualTypeOf<number[]>();
expectTypeOf(answers.plain.choice).toEqualTypeOf<"a" | "b">();
expectTypeOf(answers.topics.tags).toEqualTypeOf<("price" | "speed")[]>();
expectTypeOf(answers.topics.probabilities).toEqualTypeOf<Record<"price" | "speed", number>>();
expectTypeOf(answers.listed.tags).toEqualTypeOf<("a" | "b")[]>();
expectTypeOf(answers.written.tags).toEqualTypeOf<"c"[]>();
// @ts-expect-error tags have no one choice
answers.topics.choice;
// @ts-expect-error tags have no catch-all
tags("What about?", ["a", "other"], { catchAll: "other" });
// @ts-expect-error no question has this name
answers.missing;
// @ts-expect-error a predicate has no choice
answers.urgent.choice;
// @ts-expect-error the catch-all must be one of the options
choice("Which?", { a: null, b: null }, { catchAll: "c" });
// @ts-expect-error a number is no input
decide({ input: 1, questions: { urgent: predicate("Is it urgent?") } });

declare const fromFile: Questions;
expectTypeOf((await decide({ input: {}, questions: fromFile })).answers).toExtend<Record<string, Answer>>();
