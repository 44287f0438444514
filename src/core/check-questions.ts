import { InvalidRequestError } from "./errors.js";
import { LIMITS } from "./limits.js";
import { NO_TAGS, type Question, type Questions, TAG_SEPARATOR } from "./questions.js";
import { isRecord, own } from "./records.js";
import { quote, suggest } from "./suggest.js";

const MEMBERS: Record<string, readonly string[]> = {
  predicate: ["type", "instructions", "options"],
  choice: ["type", "instructions", "options", "catchAll", "examples"],
  score: ["type", "instructions", "levels"],
  tags: ["type", "instructions", "options"],
};

function reject(place: string, problem: string, fix: string): never {
  throw new InvalidRequestError(`${place} ${problem}\n${fix}`);
}

/** Refuses what would be ignored without a word: a bare value in place of the object, or a member that is not `known`. */
export function checkMembers(value: unknown, known: readonly string[], place: string): void {
  if (!isRecord(value)) reject(place, "is not an object", `Give { ${known.join(", ")} }.`);
  for (const name of Object.keys(value)) {
    if (!known.includes(name)) reject(place, `has an unknown member ${quote(name)}`, suggest(name, known));
  }
}

/** Refuses an option that is neither on nor off, since "false" would count as on. */
export function checkSwitch(value: unknown, place: string): void {
  if (value !== undefined && typeof value !== "boolean") reject(place, "is not a boolean", "Give true or false.");
}

function checkWording(text: unknown, place: string, fix: string): void {
  if (typeof text !== "string") reject(place, text === undefined ? "is missing" : "is not a string", fix);
  if (text.trim() === "") reject(place, "is empty", fix);
  if (text.length > LIMITS.wordingCharacters) {
    reject(place, `is over the limit of ${LIMITS.wordingCharacters} characters`, "Move long material to the input.");
  }
}

function checkSides(options: unknown, place: string): void {
  if (options === undefined) return;
  const fix = 'Give {"true": "what a yes means", "false": "what a no means"}, or leave it out.';
  if (!isRecord(options)) reject(place, "is not an object", fix);
  checkMembers(options, ["true", "false"], place);
  for (const [side, text] of Object.entries(options)) {
    if (text !== undefined) checkWording(text, `${place}.${side}`, fix);
  }
}

function checkExamples(examples: unknown, names: readonly string[], place: string): void {
  const fix = 'List texts by option: {"refund": ["Give me my money back"]}.';
  const fewer = "Keep the most typical, or give them all to `sayso learn`.";
  if (!isRecord(examples) || Symbol.iterator in examples) reject(place, "is not an object", fix);
  const owners = new Map<string, string>();
  let count = 0;
  for (const [name, texts] of Object.entries(examples)) {
    const list = `${place}[${quote(name)}]`;
    if (!names.includes(name)) reject(list, "is for none of the options", suggest(name, names));
    if (texts === undefined) continue;
    if (!Array.isArray(texts)) reject(list, "is not an array", fix);
    if (texts.length > LIMITS.examplesPerOption) {
      reject(list, `has ${texts.length} texts, over the limit of ${LIMITS.examplesPerOption}`, fewer);
    }
    count += texts.length;
    if (count > LIMITS.examples) reject(place, `is over the limit of ${LIMITS.examples} texts`, fewer);
    for (const [index, text] of texts.entries()) {
      const item = `${list}[${index}]`;
      if (typeof text === "string" && text.length > LIMITS.exampleCharacters) {
        reject(item, `is over the limit of ${LIMITS.exampleCharacters} characters`, "Keep the part that decides.");
      }
      checkWording(text, item, fix);
      const owner = owners.get(text) ?? name;
      if (owner !== name) reject(item, `is an example of ${quote(owner)} too`, "Give each text to one option.");
      owners.set(text, name);
    }
  }
}

function checkOptions({ options, catchAll, examples }: Record<string, unknown>, question: string): void {
  const place = `${question}.options`;
  const fix = 'Give each option a name and a description or null: {"refund": "Wants money back", "other": null}.';
  if (!isRecord(options)) reject(place, options === undefined ? "is missing" : "is not an object", fix);
  const names = Object.keys(options);
  if (names.length === 0) reject(place, "has no options", fix);
  if (names.length > LIMITS.options) {
    reject(place, `has ${names.length} options, over the limit of ${LIMITS.options}`, "Choose a group first.");
  }
  for (const name of names) {
    checkWording(name, `an option's name in ${place}`, fix);
    if (options[name] !== null) checkWording(options[name], `${place}[${quote(name)}]`, fix);
  }
  if (examples !== undefined) checkExamples(examples, names, `${question}.examples`);
  if (catchAll === undefined) return;
  if (typeof catchAll !== "string") reject(`${question}.catchAll`, "is not a string", "Give an option's name.");
  if (!names.includes(catchAll)) reject(`${question}.catchAll`, "is none of the options", suggest(catchAll, names));
}

/** A label must be able to spell every set of tags in one way. */
function checkTags({ options }: Record<string, unknown>, question: string): void {
  checkOptions({ options }, question);
  const names = Object.keys(Object(options));
  for (const name of names) {
    const place = `${question}.options[${quote(name)}]`;
    if (name.trim().toLowerCase() === NO_TAGS) {
      reject(place, "is what a label says for no tags", "Leave it out: an input that fits no tag gets an empty list.");
    }
    if (TAG_SEPARATOR.test(name) && name.split(TAG_SEPARATOR).every((part) => names.includes(part.trim()))) {
      reject(place, "reads as a list of other tags", "Leave it out: an input may have several tags.");
    }
  }
}

function checkLevels(levels: unknown, place: string): void {
  const fix = 'List the levels from lowest to highest: ["calm", "annoyed", "furious"].';
  if (!Array.isArray(levels)) reject(place, levels === undefined ? "is missing" : "is not an array", fix);
  if (levels.length < 2) reject(place, "needs at least 2 levels", fix);
  if (levels.length > LIMITS.levels) {
    reject(place, `has ${levels.length} levels, over the limit of ${LIMITS.levels}`, "Use a coarser scale.");
  }
  for (const [index, level] of levels.entries()) checkWording(level, `${place}[${index}]`, fix);
}

/** Throws `InvalidRequestError` unless `question` is one. `place` is how the message names it. */
export function checkQuestion(question: unknown, place: string): asserts question is Question {
  if (!isRecord(question)) reject(place, "is not a question", 'Give {"type": "predicate", "instructions": "…"}.');
  const type = typeof question.type === "string" ? question.type : "";
  const members = own(MEMBERS, type);
  if (!members) {
    const problem = type === "" ? "is missing, or not a string" : `is ${quote(type)}, an unknown type`;
    reject(`${place}.type`, problem, suggest(type, Object.keys(MEMBERS)));
  }
  checkMembers(question, members, place);
  checkWording(question.instructions, `${place}.instructions`, 'Say what to decide, such as "Is it urgent?".');
  if (type === "predicate") checkSides(question.options, `${place}.options`);
  else if (type === "choice") checkOptions(question, place);
  else if (type === "tags") checkTags(question, place);
  else checkLevels(question.levels, `${place}.levels`);
}

/** Throws `InvalidRequestError` unless `questions` holds at least one question, and nothing else. */
export function checkQuestions(questions: unknown, place = "questions"): asserts questions is Questions {
  const fix = 'Give the questions by name: {"urgent": {"type": "predicate", "instructions": "Is it urgent?"}}.';
  if (!isRecord(questions)) reject(place, questions === undefined ? "is missing" : "is not an object", fix);
  const names = Object.keys(questions);
  if (names.length === 0) reject(place, "is empty", fix);
  if (names.length > LIMITS.questions) {
    reject(place, `has ${names.length} questions, over the limit of ${LIMITS.questions}`, "Ask in several calls.");
  }
  let count = 0;
  for (const [name, question] of Object.entries(questions)) {
    checkQuestion(question, /^\w{1,60}$/.test(name) ? `${place}.${name}` : `${place}[${quote(name)}]`);
    count += question.type === "tags" ? Object.keys(question.options).length : 1;
    if (count <= LIMITS.questions) continue;
    reject(place, `is over the limit of ${LIMITS.questions} questions, each tag being one`, "Ask in several calls.");
  }
}
