// A head knows its question by the wording. The name it is asked under and the order of the options do not matter.

import { type Question, questionKey } from "../../core/questions.js";
import { own } from "../../core/records.js";
import { quote } from "../../core/suggest.js";
import { tagPredicate } from "../../core/tags.js";

type Named = { name: string; question: Question };
type Options = Readonly<Record<string, string | null | undefined>>;

/** A description may be left out, since the head has what it needs of it. */
function otherDescription(learned: Options, asked: Options): string | undefined {
  const changed = Object.keys(asked).find(
    (name) => typeof asked[name] === "string" && asked[name] !== own(learned, name),
  );
  if (changed === undefined) return undefined;
  const was = own(learned, changed);
  return `it learned ${quote(changed)} ${typeof was === "string" ? `as ${quote(was)}` : "with no description"}`;
}

function otherOptions(learned: Options, asked: Options): string | undefined {
  const added = Object.keys(asked).find((name) => !Object.hasOwn(learned, name));
  if (added !== undefined) return `it learned no option ${quote(added)}`;
  const dropped = Object.keys(learned).find((name) => !Object.hasOwn(asked, name));
  return dropped === undefined ? otherDescription(learned, asked) : `it also learned the option ${quote(dropped)}`;
}

const typeText = ({ type }: Question): string => (type === "tags" ? type : `a ${type}`);

/** How two questions with the same instructions differ, if they do. */
function difference(learned: Question, asked: Question): string | undefined {
  if (learned.type === "predicate" && asked.type === "predicate")
    return otherDescription({ ...learned.options }, { ...asked.options });
  if ((learned.type === "choice" || learned.type === "tags") && asked.type === learned.type)
    return otherOptions(learned.options, asked.options);
  if (learned.type !== "score" || asked.type !== "score")
    return `it learned ${typeText(learned)}, not ${typeText(asked)}`;
  const same = JSON.stringify(learned.levels) === JSON.stringify(asked.levels);
  return same ? undefined : `it learned the levels ${learned.levels.slice(0, 12).map(quote).join(", ")}`;
}

/** The entries with a question's instructions. */
export const wordedAs = <Entry extends Named>(entries: readonly Entry[], { instructions }: Question): Entry[] =>
  entries.filter(({ question }) => question.instructions.trim() === instructions.trim());

/** The entry that was learned for a question. Of several, the one of the same name. */
export function entryFor<Entry extends Named>(
  entries: readonly Entry[],
  name: string,
  asked: Question,
): Entry | undefined {
  const matches = wordedAs(entries, asked).filter(({ question }) => difference(question, asked) === undefined);
  return matches.find((entry) => entry.name === name) ?? matches[0];
}

/** Each tag's predicate, by its `questionKey`. That is how tags come over a wire, or through a model of one's own. */
export function tagsByPredicate<Entry extends Named>(
  entries: readonly Entry[],
): Map<string, { entry: Entry; tag: string } | undefined> {
  const found = new Map<string, { entry: Entry; tag: string } | undefined>();
  for (const entry of entries) {
    const { question } = entry;
    if (question.type !== "tags") continue;
    for (const tag of Object.keys(question.options)) {
      const key = questionKey(tagPredicate(question, tag));
      // A predicate that two tags share is neither's.
      found.set(key, found.has(key) ? undefined : { entry, tag });
    }
  }
  return found;
}

/** Why no entry is for a question. */
export function mismatch(entries: readonly Named[], asked: Question): string {
  const [near] = wordedAs(entries, asked);
  const rest = entries.length > 5 ? ` and ${entries.length - 5} more` : "";
  const known = entries.slice(0, 5).map(({ question }) => JSON.stringify(question.instructions.slice(0, 200)));
  return (near && difference(near.question, asked)) ?? `it knows ${known.join(", ")}${rest}`;
}
