import { checkQuestions } from "../../src/core/check-questions.js";
import { InvalidRequestError } from "../../src/core/errors.js";
import type { DecisionRequest } from "../../src/core/model.js";
import { choice, type Input, predicate, type Question, score, tags } from "../../src/core/questions.js";
import { quote } from "../../src/core/suggest.js";

/** A question as it is being typed. Options and levels are one a line. */
export interface DraftQuestion {
  key: number;
  name: string;
  type: Question["type"];
  instructions: string;
  options: string;
  levels: string;
}

export interface Draft {
  text: string;
  questions: DraftQuestion[];
}

const BLANK = { type: "predicate", instructions: "", options: "", levels: "" } as const;

export const EXAMPLE: Draft = {
  text: "You charged me twice and now I cannot pay my rent. This is outrageous. I need that money back immediately!",
  questions: [
    { ...BLANK, key: 1, name: "urgent", instructions: "Is it urgent?" },
    {
      ...BLANK,
      key: 2,
      name: "team",
      type: "choice",
      instructions: "Which team should handle this?",
      options: "refund: The customer wants money back\ntechnical: Something does not work\nother",
    },
    {
      ...BLANK,
      key: 3,
      name: "mood",
      type: "score",
      instructions: "How upset is the writer?",
      levels: "calm\nannoyed\nfurious",
    },
  ],
};

export function newQuestion(others: readonly DraftQuestion[]): DraftQuestion {
  const key = Math.max(0, ...others.map((other) => other.key)) + 1;
  return { ...BLANK, key, name: `question${key}` };
}

const linesOf = (text: string): string[] =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** A record from its entries. A name that came twice would hide one of them. */
function distinct<T>(entries: [string, T][], what: string): Record<string, T> {
  const twice = entries.find(([name], at) => entries.findIndex(([other]) => other === name) < at);
  if (twice) throw new InvalidRequestError(`two ${what} are named ${quote(twice[0])}\nGive each a name of its own.`);
  return Object.fromEntries(entries);
}

function questionOf({ type, instructions, options, levels }: DraftQuestion): Question {
  if (type === "predicate") return predicate(instructions);
  if (type === "score") return score(instructions, linesOf(levels));
  const described = linesOf(options).map((line): [string, string | null] => {
    const [, name = "", description] = /^(.*?)(?:\s*:(?:\s+(.*))?)?$/s.exec(line) ?? [];
    return [name, description ?? null];
  });
  if (type === "tags") return tags(instructions, distinct(described, "tags"));
  return choice(instructions, distinct(described, "options"));
}

/** A text that is a JSON object or array is sent as one. */
export function inputOf(text: string): Input {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** Throws `InvalidRequestError` while the questions are not yet whole. */
export function requestOf({ text, questions: drafts }: Draft): DecisionRequest {
  const questions = distinct(
    drafts.map((draft) => [draft.name.trim(), questionOf(draft)]),
    "questions",
  );
  checkQuestions(questions);
  return { input: inputOf(text), questions };
}
