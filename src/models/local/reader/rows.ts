// A question as the adapter was trained to see it. `training/reader/rows.py` does the same.
import { DecisionModelError } from "../../../core/errors.js";
import type { Question } from "../../../core/questions.js";
import { quote } from "../../../core/suggest.js";
import { oneLine } from "../../../text/wording.js";
import type { Row } from "../engine/reader-feeds.js";
import type { TextTokenizer } from "../engine/tokenizer.js";
import { type Option, optionsOf } from "../shortlist.js";

const WORDING_TOKENS = 256;
/** Attention grows with the square of a row, so more tokens of options than this go into another. */
const BRANCH_TOKENS = 300;

function optionWording([name, description]: Option): string {
  const spoken = name.replace(/([a-z])([A-Z])/g, "$1 $2").replaceAll("_", " ");
  if (!description) return spoken;
  return description.toLowerCase() === spoken.toLowerCase() ? description : `${spoken}: ${description}`;
}

function wordingsOf(question: Question): { asked: string; outcomes: string[] } {
  const { instructions } = question;
  if (question.type === "choice") return { asked: instructions, outcomes: optionsOf(question).map(optionWording) };
  if (question.type === "score") {
    // A level sees no other, so a bare number is told where the scale ends.
    const ofScale = (level: string): string => (/^\d+$/.test(level) ? `${level} of ${question.levels.at(-1)}` : level);
    return { asked: instructions, outcomes: question.levels.map(ofScale) };
  }
  const { true: yes, false: no } = question.options ?? {};
  return { asked: [instructions, yes && `Yes: ${yes}`, no && `No: ${no}`].filter(Boolean).join(" "), outcomes: [] };
}

export interface Prompt {
  /** What follows the text in the stem. */
  asked: number[];
  /** One for each level, or for each of `optionsOf` the question. */
  branches: number[][];
}

export function promptOf(question: Question, { encode, start, separator }: TextTokenizer): Prompt {
  function whole(wording: string): number[] {
    const { ids, unread } = encode(wording, WORDING_TOKENS);
    if (unread === 0) return ids;
    throw new DecisionModelError(
      `${quote(oneLine(wording, 50))} is longer than the ${WORDING_TOKENS} tokens that the embedded model reads of instructions, an option or a level\nShorten it, and put rules or examples in the input.`,
      { kind: "invalid_request" },
    );
  }
  const { asked, outcomes } = wordingsOf(question);
  return {
    asked: [separator, ...whole(asked), ...(question.type === "predicate" ? [separator] : [])],
    branches: outcomes.map((wording) => [start, ...whole(wording), separator]),
  };
}

/** The rows that read a text for a prompt: one, unless its branches are very long. */
export function rowsOf(text: readonly number[], { asked, branches }: Prompt, start: number): Omit<Row, "adapted">[] {
  const groups: number[][][] = [[]];
  let tokens = 0;
  for (const branch of branches) {
    tokens += branch.length;
    if (tokens > BRANCH_TOKENS) {
      groups.push([]);
      tokens = branch.length;
    }
    groups.at(-1)?.push(branch);
  }
  const stem = [start, ...text, ...asked];
  return groups.map((group) => ({ stem, branches: group }));
}
