import { choiceConfidence, scoreConfidence, topIndex } from "./confidence.js";
import type { ChoiceQuestion, JsonQuestions, Outcome, Question, TagsQuestion } from "./questions.js";
import { recordOf } from "./records.js";

export type PredicateAnswer = {
  type: "predicate";
  /** The probability of yes. */
  probability: number;
  /** `|2 × probability − 1|`. */
  confidence: number;
};

export type ChoiceAnswer<Name extends string = string> = {
  type: "choice";
  choice: Name;
  probabilities: Record<Name, number>;
  /** 0 when all options are equally likely, 1 when one is certain. It is not the chance of being right. */
  confidence: number;
};

export type ScoreAnswer = {
  type: "score";
  /** The mean level, counted from 0. */
  score: number;
  /** The name of the likeliest level. A model may leave it to `decide()`. */
  level?: string;
  /** One for each level, lowest first. */
  probabilities: number[];
  /** 0 when the probabilities are spread over the scale, 1 when one level is certain. */
  confidence: number;
};

/** A score's answer as `decide()` gives it. */
export type Rating<Level extends string = string> = ScoreAnswer & { level: Level };

export type TagsAnswer<Name extends string = string> = {
  type: "tags";
  /** Those whose probability is 0.5 or more, in the question's order. */
  tags: Name[];
  /** The probability that each tag applies. They need not sum to 1. */
  probabilities: Record<Name, number>;
  /** That of the least sure tag, whether it was given or not: its `|2 × probability − 1|`. */
  confidence: number;
};

export type Answer = PredicateAnswer | ChoiceAnswer | ScoreAnswer | TagsAnswer;

/** What a model gives in place of an answer that it declines. */
export interface Refusal {
  type: "refusal";
}

type NamesOf<Options> = `${Exclude<keyof Options, symbol>}`;

/** A `type` from a JSON file says nothing, so there the other members tell. */
export type AnswerTo<Q> = Q extends { type: "predicate" }
  ? PredicateAnswer
  : Q extends ChoiceQuestion<infer Name>
    ? ChoiceAnswer<Name>
    : Q extends TagsQuestion<infer Name>
      ? TagsAnswer<Name>
      : Q extends { levels: readonly (infer Level extends string)[] }
        ? Rating<Level>
        : Q extends { options: infer Options }
          ? AnswerAmong<NamesOf<Options>>
          : keyof Q extends "type" | "instructions"
            ? PredicateAnswer
            : Answer;

/** Options `true` and `false` may be a predicate's. Any others may be tags. */
type AnswerAmong<Name extends string> = [Name] extends ["true" | "false"]
  ? ChoiceAnswer<Name> | PredicateAnswer
  : ChoiceAnswer<Name> & { tags?: Name[] };

export type AnswersTo<Q extends JsonQuestions> = { -readonly [Name in keyof Q]: AnswerTo<Q[Name]> };

export function predicateAnswer(probability: number): PredicateAnswer {
  return { type: "predicate", probability, confidence: choiceConfidence([1 - probability, probability]) };
}

/** `probabilities` follows `names`. A tie goes to the name that sorts first, so the options' order never decides. */
export function choiceAnswer(names: readonly string[], probabilities: readonly number[], pick?: string): ChoiceAnswer {
  const top = Math.max(...probabilities);
  return {
    type: "choice",
    choice: pick ?? names.filter((_, index) => probabilities[index] === top).sort()[0] ?? "",
    probabilities: recordOf(names, (_, index) => probabilities[index] ?? 0),
    confidence: choiceConfidence(probabilities),
  };
}

export function scoreAnswer(levels: readonly string[], probabilities: readonly number[]): Rating {
  return {
    type: "score",
    score: probabilities.reduce((mean, p, level) => mean + p * level, 0),
    level: levels[topIndex(probabilities)] ?? "",
    probabilities: [...probabilities],
    confidence: scoreConfidence(probabilities),
  };
}

/** `probabilities` follows `names`. Each tag is answered as a predicate is. */
export function tagsAnswer(names: readonly string[], probabilities: readonly number[]): TagsAnswer {
  const each = names.map((_, index) => predicateAnswer(probabilities[index] ?? 0));
  return {
    type: "tags",
    tags: names.filter((_, index) => (probabilities[index] ?? 0) >= 0.5),
    probabilities: recordOf(names, (_, index) => probabilities[index] ?? 0),
    confidence: Math.min(...each.map(({ confidence }) => confidence)),
  };
}

/** The answer that a probability for each of `outcomesOf(question)` stands for. */
export function answerFrom(question: Question, distribution: readonly number[]): Answer {
  if (question.type === "predicate") return predicateAnswer(distribution[1] ?? 0);
  if (question.type === "score") return scoreAnswer(question.levels, distribution);
  return (question.type === "tags" ? tagsAnswer : choiceAnswer)(Object.keys(question.options), distribution);
}

/** The probability that an answer gives to one outcome or tag. That of a set of tags takes them to be independent. */
export function probabilityOfOutcome(answer: Answer, outcome: Outcome): number {
  if (answer.type === "predicate") return outcome ? answer.probability : 1 - answer.probability;
  if (answer.type === "score") return answer.probabilities[Number(outcome)] ?? 0;
  if (typeof outcome === "object") {
    return Object.entries(answer.probabilities).reduce((all, [tag, p]) => all * (outcome.includes(tag) ? p : 1 - p), 1);
  }
  const name = String(outcome);
  return Object.hasOwn(answer.probabilities, name) ? (answer.probabilities[name] ?? 0) : 0;
}

/** What an answer says, as a label would spell it. A predicate is yes from 0.5; a score is its likeliest level. */
export function outcomeOf(answer: Answer): Outcome {
  if (answer.type === "predicate") return answer.probability >= 0.5;
  if (answer.type === "tags") return answer.tags;
  return answer.type === "choice" ? answer.choice : topIndex(answer.probabilities);
}
