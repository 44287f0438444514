// A tags question as one predicate for each tag, for the models and wires that know no such type.

import { type Answer, type Refusal, tagsAnswer } from "./answers.js";
import { checkAnswer } from "./check-answer.js";
import type {
  BareResult,
  CustomModel,
  DecisionModel,
  DecisionRequest,
  ModelResult,
  SingleRequest,
  Source,
} from "./model.js";
import {
  type PredicateQuestion,
  predicate,
  type Questions,
  type SingleQuestion,
  type SingleQuestions,
  type TagsQuestion,
} from "./questions.js";
import { mapValues, own } from "./records.js";
import { modelResult, sourceOf } from "./results.js";
import { wrap } from "./wrap.js";

/** Whether one tag applies. Given as what a yes means, a description would have the embedded model say yes to most. */
export function tagPredicate({ instructions, options }: TagsQuestion, tag: string): PredicateQuestion {
  const description = own(options, tag)?.trim();
  if (description && /[?？]$/.test(description)) return predicate(`${instructions.trim()} ${description}`);
  const described = tag.replaceAll("_", " ") + (description ? `: ${description}` : "");
  return predicate(`${instructions.trim()} Is "${described}" one of the answers?`);
}

/** The questions that stand for each of these, by name. A tag's is `QUESTION.TAG`, unless that is taken. */
function partsOf(questions: Questions): Record<string, [name: string, question: SingleQuestion][]> {
  const taken = new Set(Object.keys(questions));
  return mapValues(questions, (question, name): [string, SingleQuestion][] => {
    if (question.type !== "tags") return [[name, question]];
    return Object.keys(question.options).map((tag) => {
      let part = `${name}.${tag}`;
      while (taken.has(part)) part += "_";
      taken.add(part);
      return [part, tagPredicate(question, tag)];
    });
  });
}

/** The questions that `asPredicates` asks. */
export const singleQuestions = (questions: Questions): SingleQuestions =>
  Object.fromEntries(Object.values(partsOf(questions)).flat());

const hasNoTags = (request: DecisionRequest): request is SingleRequest =>
  Object.values(request.questions).every(({ type }) => type !== "tags");

/** A bound on each tag is none on the whole set, and one stated probability makes the answer a stated one. */
function sourceOfAll(sources: readonly (Source | undefined)[]): Source | undefined {
  const source = sources.find((one) => one?.basis === "stated") ?? sources[0];
  if (!source) return undefined;
  const { certified: _, audit: __, ...rest } = source;
  return rest;
}

/** Has `decide` answer a request whose tags are predicates, and puts their answers together. One refusal refuses them all. */
export async function asPredicates(
  { id, info }: Pick<DecisionModel, "id" | "info">,
  request: DecisionRequest,
  decide: (request: SingleRequest) => Promise<ModelResult>,
): Promise<ModelResult> {
  if (hasNoTags(request)) return decide(request);
  const { input, questions } = request;
  const parts = partsOf(questions);
  const reply: Partial<BareResult> | undefined = await decide({ input, questions: singleQuestions(questions) });
  const answers = mapValues(questions, (question, name): Answer | Refusal => {
    const given = (own(parts, name) ?? []).map(([part, asked]) =>
      checkAnswer(id, part, asked, own(reply?.answers ?? {}, part)),
    );
    if (question.type !== "tags") return given[0] ?? { type: "refusal" };
    const probabilities = given.flatMap((answer) => (answer.type === "predicate" ? answer.probability : []));
    if (probabilities.length < given.length) return { type: "refusal" };
    return tagsAnswer(Object.keys(question.options), probabilities);
  });
  const sources = mapValues(questions, ({ type }, name): Source => {
    const given = (own(parts, name) ?? []).map(([part]) => own(reply?.sources ?? {}, part));
    return (type === "tags" ? sourceOfAll(given) : given[0]) ?? sourceOf({ id, info });
  });
  return modelResult(id, { ...reply, answers, sources });
}

/** A model that knows no tags question, as one that does. */
export const withTags = (model: CustomModel): DecisionModel =>
  wrap(model, (request, options) =>
    // Every use of a model goes through `ask`, which fills in what a result lacks.
    asPredicates(model, request, (single) => model.decide(single, options) as Promise<ModelResult>),
  );
