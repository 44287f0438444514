import type { Input, Question } from "../core/questions.js";

/** A text whose outcome is known: a labelled row, or an option's own wording. */
export interface Known {
  text: string;
  /** The outcome's place in `outcomesOf`. */
  label: number;
  embedding: Float32Array;
}

/** A labelled row, ready to learn from. */
export interface Sample extends Known {
  input: Input;
}

/** `card_arrival` and `AddToPlaylist` as words. */
const spokenName = (name: string): string =>
  name
    .replace(/(?<=\p{Ll})(?=\p{Lu})|[_/.-]+/gu, " ")
    .trim()
    .toLowerCase() || name;

/** For each outcome, what the question itself says of it, the fullest wording first. */
export function wordingsOf(question: Question, catchAll: string | undefined): string[][] {
  if (question.type === "score") return question.levels.map((level) => [level]);
  if (question.type === "predicate") {
    const { false: no, true: yes = question.instructions } = question.options ?? {};
    return [no === undefined ? [] : [no], [yes]];
  }
  return Object.entries(question.options).map(([name, description]) => {
    // "None of these" is no example of what a catch-all is given.
    if (name === catchAll) return [];
    const spoken = spokenName(name);
    return description === null || spokenName(description) === spoken ? [spoken] : [description, spoken];
  });
}
