import type { Answer, Refusal } from "../../core/answers.js";
import { describedOptions, withoutExamples } from "../../core/examples.js";
import type { SingleQuestion, SingleQuestions } from "../../core/questions.js";

/** Questions under names that a host accepts, and the way back. */
export interface Renamed {
  questions: SingleQuestions;
  /** Each question's own name, by its name on the wire. */
  names: Map<string, string>;
  restore(answers: Record<string, Answer | Refusal>): Record<string, Answer | Refusal>;
}

/** The own name for each name on the wire, in order. A name that needs no change is never taken by another. */
function aliases(names: readonly string[], acceptable: (name: string, index: number) => string): Map<string, string> {
  const taken = new Set(names);
  return new Map(
    names.map((name, index) => {
      let alias = acceptable(name, index);
      if (alias !== name) while (taken.has(alias)) alias += "_";
      taken.add(alias);
      return [alias, name];
    }),
  );
}

function renameKeys<T>(record: Record<string, T>, pairs: Iterable<readonly [string, string]>): Record<string, T> {
  const renamed = new Map(pairs);
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [renamed.get(name) ?? name, value]));
}

const reversed = (names: Map<string, string>): [string, string][] => [...names].map(([alias, name]) => [name, alias]);

/** Hosts reject half of a surrogate pair, and some reject more in a question's name. The caller sees their own names. */
export function wireNames(asked: readonly [string, SingleQuestion][], allowed: RegExp | undefined): Renamed {
  const names = aliases(
    asked.map(([name]) => name),
    (name, index) => (allowed && !allowed.test(name) ? `q${index + 1}` : name.toWellFormed()),
  );
  const optionNames = new Map<string, Map<string, string>>();
  const sendable = asked.map(([name, question]): [string, SingleQuestion] => {
    if (question.type !== "choice") return [name, question];
    const options = aliases(Object.keys(question.options), (option) => option.toWellFormed());
    optionNames.set(name, options);
    return [name, { ...withoutExamples(question), options: renameKeys(describedOptions(question), reversed(options)) }];
  });
  return {
    questions: renameKeys(Object.fromEntries(sendable), reversed(names)),
    names,
    restore(answers) {
      const restored = renameKeys(answers, names);
      for (const [name, options] of optionNames) {
        const answer = restored[name];
        if (answer?.type !== "choice") continue;
        const choice = options.get(answer.choice) ?? answer.choice;
        restored[name] = { ...answer, choice, probabilities: renameKeys(answer.probabilities, options) };
      }
      return restored;
    },
  };
}

/** JSON in which each half of a surrogate pair, which `JSON.stringify` escapes, has become U+FFFD. */
export function wellFormedJson(value: object): string {
  return JSON.stringify(value).replace(/\\\\|\\ud[89a-f]\w\w/g, (found) => (found.length === 2 ? found : "\uFFFD"));
}
