// Asked one by one, each of many tags is another chance of a false yes, and the reader alone gives them to anything
// near the subject. A long choice also weighs how near each option lies to the text, so many tags are read as one.
import { type ChoiceAnswer, type TagsAnswer, tagsAnswer } from "../../core/answers.js";
import type { DecisionModel } from "../../core/model.js";
import { choice, NO_TAGS, type Question, type TagsQuestion } from "../../core/questions.js";
import { mapValues, own } from "../../core/records.js";
import { wrap } from "../../core/wrap.js";
import { isFlat } from "./reader/distribution.js";
import { FEW_OPTIONS } from "./shortlist.js";

/** A tag has to fit less well than a choice's one answer does. This is the round log-odds that did best on three sets. */
const LENIENCE = 1;

const hasManyTags = (question: Question | undefined): question is TagsQuestion =>
  question?.type === "tags" && Object.keys(question.options).length > FEW_OPTIONS;

const asChoice = ({ instructions, options }: TagsQuestion): Question =>
  choice(instructions, { ...options, [NO_TAGS]: null }, { catchAll: NO_TAGS });

/** Each tag is held against "none" alone, so that one which fits well takes nothing from another. */
function asTags({ options }: TagsQuestion, { probabilities }: ChoiceAnswer): TagsAnswer {
  // An unsure answer has to stay so.
  const lenience = isFlat(Object.values(probabilities)) ? 0 : LENIENCE;
  const none = (probabilities[NO_TAGS] ?? 0) / Math.exp(lenience);
  const names = Object.keys(options);
  const each = names.map((name) => own(probabilities, name) ?? 0).map((p) => p && p / (p + none));
  return tagsAnswer(names, each);
}

export const withManyTags = (model: DecisionModel): DecisionModel =>
  wrap(model, async ({ input, questions }, options) => {
    const asked = mapValues(questions, (question) => (hasManyTags(question) ? asChoice(question) : question));
    const result = await model.decide({ input, questions: asked }, options);
    const answers = mapValues(result.answers, (answer, name) => {
      const question = own(questions, name);
      return hasManyTags(question) && answer.type === "choice" ? asTags(question, answer) : answer;
    });
    return { ...result, answers };
  });
