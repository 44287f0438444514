// Labels that were given before an option, a level or a tag was renamed or merged.
import { InvalidRequestError } from "../core/errors.js";
import {
  choice,
  type Outcome,
  outcomesIn,
  outcomesOf,
  type Question,
  type Questions,
  questionKey,
  tags,
} from "../core/questions.js";
import { own } from "../core/records.js";
import { quote, suggest } from "../core/suggest.js";
import { outcomeText } from "../text/wording.js";
import { type ReadLabel, readLabel } from "./labels.js";

/** A label, and the one that takes its place. `NAME:OLD` is of the question of that name alone. */
export type Rename = readonly [old: string, now: string];

export interface NamedQuestion {
  name: string;
  question: Question;
}

const namesOf = (question: Question): string[] =>
  outcomesOf(question).map((outcome) => outcomeText(outcome, question.type === "score" ? question.levels : undefined));

/** The outcome that a label spells, if any. A number does not count the levels. */
function spelt(question: Question, label: unknown): Outcome | undefined {
  try {
    if (question.type !== "score") return readLabel(question, label, "").outcome;
    return question.levels.indexOf(String(readLabel(choice("", question.levels), label, "").outcome));
  } catch (error) {
    if (error instanceof InvalidRequestError) return undefined;
    throw error;
  }
}

interface Rule {
  rename: Rename;
  old: string;
  now: Outcome;
}

/** The questions that a rename is for: those that have its new name. */
function rulesOf(rename: Rename, questions: Questions): [name: string, rule: Rule][] {
  const [from, to] = rename;
  const all = Object.entries(questions);
  const only = all.filter(([name]) => from.startsWith(`${name}:`)).slice(0, 1);
  const old = only[0] ? from.slice(only[0][0].length + 1) : from;
  const asked = only[0] ? only : all;
  const rules = asked.flatMap(([name, question]): [string, Rule][] => {
    const now = spelt(question, to);
    return now === undefined ? [] : [[name, { rename, old, now }]];
  });
  const flag = `--rename ${quote(`${from}=${to}`)}`;
  if (rules.length === 0) {
    const names = asked.flatMap(([, question]) => namesOf(question));
    throw new InvalidRequestError(`in ${flag}, ${quote(to)} is no answer to a question\n${suggest(to, names)}`);
  }
  // Where the old name is gone, no label is changed that could have stayed.
  const merged = asked.find(
    ([name, question]) => rules.some(([its]) => its === name) && spelt(question, old) !== undefined,
  );
  if (rules.length === 1 || !merged) return rules;
  throw new InvalidRequestError(
    `${flag} fits ${rules.map(([name]) => quote(name)).join(" and ")}\nSay which, as in --rename ${quote(`${merged[0]}:${old}=${to}`)}.`,
  );
}

/** All renames are made at once, so two of them swap. */
export class Renames {
  readonly #questions: Questions;
  readonly #rules = new Map<string, Rule[]>();
  readonly #unused: Set<Rename>;

  constructor(renames: readonly Rename[] = [], questions: Questions = {}) {
    if (renames.length > 0 && Object.keys(questions).length === 0)
      throw new InvalidRequestError("--rename needs the questions as they are now\nAdd --questions FILE.");
    this.#questions = questions;
    this.#unused = new Set(renames);
    for (const [name, rule] of renames.flatMap((rename) => rulesOf(rename, questions))) {
      const others = this.#rules.get(name) ?? [];
      if (others.some(({ old }) => old === rule.old))
        throw new InvalidRequestError(`${quote(rule.old)} is renamed twice\nGive it one new name.`);
      this.#rules.set(name, [...others, rule]);
    }
  }

  /** The rule for each old name in a label, and each other name as it is. Undefined if it has none of either. */
  #partsOf({ name, question }: NamedQuestion, label: unknown): (Rule | string)[] | undefined {
    const rules = this.#rules.get(name) ?? [];
    if (rules.length === 0) return undefined;
    const truth = question.type === "predicate" ? spelt(question, label) : undefined;
    if (truth !== undefined) return [rules.find(({ old }) => spelt(question, old) === truth) ?? outcomeText(truth)];
    const names = [...new Set([...namesOf(question), ...rules.map(({ old }) => old)])];
    const found = spelt(question.type === "tags" ? tags("", names) : choice("", names), label);
    return found === undefined
      ? undefined
      : outcomesIn(found).map((part) => rules.find(({ old }) => old === part) ?? String(part));
  }

  /** The outcome of a label that has an old name in it. */
  #renamed(asked: NamedQuestion, label: unknown): Outcome | undefined {
    const parts = this.#partsOf(asked, label) ?? [];
    const rules = parts.filter((part) => typeof part !== "string");
    for (const { rename } of rules) this.#unused.delete(rename);
    if (asked.question.type !== "tags" || rules.length === 0) return rules[0]?.now;
    const now = parts.flatMap((part) => (typeof part === "string" ? part : outcomesIn(part.now)));
    return namesOf(asked.question).filter((tag) => now.includes(tag));
  }

  /** As `readLabel`, for a label that may have old names. */
  read(asked: NamedQuestion, label: unknown, place: string, levelsFrom?: number): ReadLabel {
    const outcome = this.#renamed(asked, label);
    return outcome === undefined ? readLabel(asked.question, label, place, levelsFrom) : { outcome };
  }

  /** The question that an earlier one has become, if its words are the same and a rename is of one of its answers. */
  heirOf(earlier: Question): NamedQuestion | undefined {
    const all = Object.entries(this.#questions).map(([name, question]) => ({ name, question }));
    const alike = all.filter(({ question }) => question.instructions === earlier.instructions);
    if (alike.some(({ question }) => questionKey(question) === questionKey(earlier))) return undefined;
    return alike.find(({ name }) => this.#rules.get(name)?.some(({ old }) => spelt(earlier, old) !== undefined));
  }

  /** A label of an earlier question, as a label of its heir. */
  carry(earlier: Question, label: Outcome, heir: NamedQuestion, place: string): Outcome {
    const written = earlier.type === "score" ? (earlier.levels[Number(label)] ?? label) : label;
    const outcome = this.#renamed(heir, written) ?? spelt(heir.question, written);
    if (outcome !== undefined) return outcome;
    const lost = outcomesIn(written).find(
      (part) => (this.#partsOf(heir, part) ?? spelt(heir.question, part)) === undefined,
    );
    const old = outcomeText(lost ?? written);
    throw new InvalidRequestError(
      `${place} has the label ${quote(old)}, which is no answer to ${quote(heir.name)} now\nAdd --rename ${quote(`${old}=NEW`)}. ${suggest(old, namesOf(heir.question))}`,
    );
  }

  /**
   * Whether people would give the carried labels still, so that those may certify: the words are the same, no answer is
   * new, and only one that others were merged into has another description.
   */
  keepsMeaning(earlier: Question, heir: NamedQuestion): boolean {
    const { question } = heir;
    if (earlier.type !== question.type || earlier.instructions !== question.instructions) return false;
    const described = (of: Question, key: unknown): unknown =>
      (of.type === "score" ? undefined : own<unknown>({ ...of.options }, String(key))) ?? null;
    const becomes = namesOf(earlier).map((name) => {
      const [part = name] = this.#partsOf(heir, name) ?? [];
      return outcomesIn((typeof part === "string" ? spelt(question, part) : part.now) ?? []);
    });
    // An option that is gone leaves its rows to the others, and a tag that was split says too much.
    if (becomes.some(({ length }) => length > 1 || (length === 0 && question.type !== "tags"))) return false;
    return outcomesOf(question).every((outcome) => {
      const sources = outcomesOf(earlier).filter((_, at) => becomes[at]?.includes(outcome));
      return (
        sources.length > 1 || (sources.length === 1 && described(earlier, sources[0]) === described(question, outcome))
      );
    });
  }

  /** A slip in one half of a swap would otherwise make it a merge, unnoticed. */
  warnings(): string[] {
    return [...this.#unused].map(
      ([old, now]) => `--rename ${quote(`${old}=${now}`)} changed no label\nCheck the old name's spelling.`,
    );
  }
}
