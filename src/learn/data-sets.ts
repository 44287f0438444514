import { plainInput } from "../core/check-input.js";
import { checkQuestion } from "../core/check-questions.js";
import { InvalidRequestError, messageOf } from "../core/errors.js";
import { withoutExamples } from "../core/examples.js";
import { LIMITS } from "../core/limits.js";
import {
  type Input,
  type Outcome,
  outcomesIn,
  outcomesOf,
  type Question,
  type Questions,
  questionKey,
} from "../core/questions.js";
import { isRecord, own } from "../core/records.js";
import { quote, suggest } from "../core/suggest.js";
import type { TextFeatures } from "../models/learned/features.js";
import type { TextVector } from "../models/learned/head.js";
import { readInput, type StoredReading } from "../models/learned/reading.js";
import { textHash } from "../models/learned/seen.js";
import { readLabel } from "../tables/labels.js";
import { inputText } from "../text/input-text.js";
import { scopeOf } from "../text/readings.js";
import type { Pause } from "./pacing.js";

/** One input, and the true answer to one question about it. */
export interface LearnRow {
  input: Input;
  /** True or false, an option's name, a list of tags, or a level's text or index. Among levels such as "1" to "5", 4 is the level "4". */
  label: Outcome;
  /** Which of the questions it answers. Not needed where there is one. */
  name?: string;
  /** The row's own question, in place of one of `questions`. */
  question?: Question;
  /** False for a row that was not picked at random, which may teach but not certify. */
  random?: boolean;
  /** When its decision was made, as the journal has it. None up to the last that is not `random` certifies the file later. */
  time?: string;
  /** True where a model gave the label. It then only teaches, and gives way to a person's label of the same text. */
  modelLabelled?: boolean;
  /** These two only come back with a disputed row, to find it by. */
  line?: number;
  id?: string;
}

/** Where a row came from. */
export interface RowPlace extends Pick<LearnRow, "line" | "id"> {
  /** Its place in `rows`, counted from 1. */
  row: number;
}

export interface DataRow {
  input: Input;
  text: string;
  /** The outcome's place in `outcomesOf`. For tags, that of the first, or -1: folds are spread by it. */
  label: number;
  /** The place of each of its tags. */
  tags?: number[];
  /** How many times it was picked at random. */
  draws: number;
  /** Each copy that a person labelled, so none where only a model did. */
  places: RowPlace[];
}

/** The places in `outcomesOf` that a row's label names. */
export const outcomesOfRow = ({ label, tags }: Pick<DataRow, "label" | "tags">): number[] => tags ?? [label];

/** One question and its distinct rows, in an order that looks random and depends on their texts alone. */
export interface DataSet {
  name: string;
  question: Question;
  rows: DataRow[];
  reading: StoredReading;
  /** How many rows were left out because another had the same text and label. */
  repeats: number;
  /** The times of the rows that were not picked at random. */
  picked: string[];
  /** What was left out of the inputs. */
  warnings: string[];
}

/** A text whose outcome is known: a labelled row, or an option's own wording. */
export interface LabelledText extends TextVector {
  /** The outcome's place in `outcomesOf`. */
  label: number;
}

/** A labelled row, ready to learn from. */
export type EmbeddedRow = DataRow & TextFeatures;

export const MOST_ROWS = 100_000;

/** Stands in for a row that has nothing to teach, so that those after it keep their numbers. */
export const SKIPPED: LearnRow = { input: "", label: "" };

interface OpenDataSet {
  name: string;
  question: Question;
  rows: Map<string, DataRow>;
  reading: StoredReading;
  count: number;
  /** How many were mails or conversations. */
  marked: number;
  picked: string[];
  warnings: Set<string>;
}

export function questionOf(
  { name, question }: Omit<LearnRow, "label">,
  questions: Questions,
  place: string,
): [string, Question] {
  if (question !== undefined) return [name ?? "answer", question];
  const names = Object.keys(questions);
  const wanted = name ?? (names.length === 1 ? names[0] : undefined);
  const named = wanted === undefined ? undefined : own(questions, wanted);
  if (wanted !== undefined && named) return [wanted, named];
  if (names.length === 0)
    throw new InvalidRequestError(`${place} has no question\nGive "questions", or a "question" in each row.`);
  const problem =
    wanted === undefined ? 'has no "name", and there are several questions' : `names no question: ${quote(wanted)}`;
  throw new InvalidRequestError(`${place} ${problem}\n${suggest(wanted ?? "", names)}`);
}

function plainAt(input: unknown, place: string): ReturnType<typeof plainInput> {
  try {
    return plainInput(input);
  } catch (error) {
    throw new InvalidRequestError(`${place}: ${messageOf(error)}`);
  }
}

async function add(to: OpenDataSet, { label, time, line, id, ...row }: LearnRow, number: number): Promise<void> {
  const [place, random] = [`row ${number}`, !row.modelLabelled && (row.random ?? true)];
  const { input: given, warnings } = plainAt(row.input, place);
  if (to.warnings.size === 0 && warnings[0]) to.warnings.add(`${place} is the first where ${warnings[0]}`);
  const { asRow: input, isMarked, hasContext } = await readInput(given, { ...to.reading, context: true });
  to.reading.context ||= hasContext;
  const text = inputText(input);
  const { outcome } = readLabel(to.question, label, place);
  const outcomes = outcomesOf(to.question);
  const indexes = outcomesIn(outcome).map((one) => outcomes.indexOf(one));
  const labelled = { label: indexes[0] ?? -1, ...(to.question.type === "tags" && { tags: indexes }) };
  const key = `${textHash(text).toString("base64")} ${indexes}`;
  const earlier = to.rows.get(key);
  const kept = earlier && earlier.text < text ? earlier : { input, text, ...labelled };
  const places = earlier?.places ?? [];
  if (!row.modelLabelled) places.push({ row: number, ...(line && { line }), ...(id && { id }) });
  to.rows.set(key, { ...kept, places, draws: (earlier?.draws ?? 0) + Number(random) });
  to.count++;
  to.marked += Number(isMarked);
  const picked = !random && time && new Date(time).toJSON();
  if (picked) to.picked.push(picked);
}

/** A row whose label has been read already, with a level's index put so that it is not taken for a level's name. */
export const withLevelNamed = <Row extends { question: Question; label: Outcome }>(row: Row): Row =>
  row.question.type === "score" ? { ...row, label: row.question.levels[Number(row.label)] ?? row.label } : row;

/** Sorts rows by question. Questions that share a name, as those of a journal may, are told apart by a number. */
export async function dataSetsFrom(
  rows: Iterable<LearnRow> | AsyncIterable<LearnRow>,
  questions: Questions,
  pause: Pause,
  verbatim = false,
): Promise<DataSet[]> {
  const dataSets = new Map<string, OpenDataSet>();
  const keys = new WeakMap<Question, string>();
  const dataSetFor = (name: string, question: Question, place: string): OpenDataSet => {
    if (!keys.has(question)) checkQuestion(question, `${place}: question`);
    keys.set(question, keys.get(question) ?? questionKey(question));
    const key = `${JSON.stringify(name)} ${keys.get(question)}`;
    const dataSet = dataSets.get(key) ?? {
      name,
      // A head and its certificate rest on the rows alone, and a learned file holds no texts.
      question: withoutExamples(question),
      rows: new Map(),
      reading: { scope: verbatim ? "verbatim" : scopeOf(question), context: false },
      count: 0,
      marked: 0,
      picked: [],
      warnings: new Set<string>(),
    };
    if (dataSets.set(key, dataSet).size <= LIMITS.questions) return dataSet;
    throw new InvalidRequestError(
      `the rows have over ${LIMITS.questions} different questions\nLearn fewer in one file.`,
    );
  };
  for (const [name, question] of Object.entries(questions)) dataSetFor(name, question, "questions");
  let number = 0;
  for await (const row of rows) {
    const place = `row ${++number}`;
    if (row === SKIPPED) continue;
    if (!isRecord(row)) throw new InvalidRequestError(`${place} is not an object\nGive each row as { input, label }.`);
    const dataSet = dataSetFor(...questionOf(row, questions, place), place);
    await add(dataSet, row, number);
    if (dataSet.rows.size > MOST_ROWS) {
      throw new InvalidRequestError(
        `${quote(dataSet.name)} has over ${MOST_ROWS} rows\nLearn from a random sample of them.`,
      );
    }
    await pause();
  }
  const names = new Set<string>();
  return sortedValues(dataSets).map(({ name, question, rows: distinct, reading, count, marked, picked, warnings }) => {
    let unique = name;
    for (let suffix = 2; names.has(unique); suffix++) unique = `${name} ${suffix}`;
    names.add(unique);
    return {
      name: unique,
      question,
      rows: withoutOverruled(sortedValues(distinct)),
      reading: 2 * marked > count ? { ...reading, marked: true } : reading,
      repeats: count - distinct.size,
      picked,
      warnings: [...warnings],
    };
  });
}

/** Leaves out a model's label of a text that a person labelled too. */
function withoutOverruled(rows: DataRow[]): DataRow[] {
  if (rows.every(({ places }) => places.length > 0)) return rows;
  const keyOf = ({ text }: DataRow): string => textHash(text).toString("base64");
  const byPeople = new Set(rows.filter(({ places }) => places.length > 0).map(keyOf));
  return rows.filter((row) => row.places.length > 0 || !byPeople.has(keyOf(row)));
}

const sortedValues = <T>(map: ReadonlyMap<string, T>): T[] =>
  [...map].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, value]) => value);
