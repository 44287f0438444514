// What a teacher has to be asked: each text once, and only the questions that no person has labelled it for.
import { digestOf } from "../batch/source.js";
import { plainInput } from "../core/check-input.js";
import { checkQuestion } from "../core/check-questions.js";
import { InvalidRequestError, messageOf } from "../core/errors.js";
import { examplesKey } from "../core/examples.js";
import { type Input, type Outcome, type Question, type Questions, questionKey } from "../core/questions.js";
import { isRecord } from "../core/records.js";
import { quote } from "../core/suggest.js";
import { textHash } from "../models/learned/seen.js";
import { isLabel } from "../tables/labels.js";
import { inputText } from "../text/input-text.js";
import { grouped } from "../text/wording.js";
import { type LearnRow, MOST_ROWS, questionOf, SKIPPED } from "./data-sets.js";
import type { Pause } from "./pacing.js";

/** A row for a teacher to label. With no `name` or `question`, it is labelled for every question. */
export type UnlabelledRow = Omit<LearnRow, "label"> & { label?: null };

/** One question about one text. */
export interface Gap {
  /** Kept answers are filed under this, so how it is made cannot change. */
  key: string;
  name: string;
  question: Question;
  /** The rows that lack this label: their lines, or else their numbers. */
  lines: number[];
  time?: string;
}

/** A text, and what one request asks about it. */
export interface Lesson {
  input: Input;
  gaps: Gap[];
}

export interface SortedRows {
  /** In their places, so that each keeps its number. */
  labelled: LearnRow[];
  lessons: Lesson[];
  /** The unlabelled rows that no model could be asked about, such as empty ones. */
  unreadable: { line: number; error: string }[];
}

type Named = [name: string, question: Question];

function questionsIn(row: LearnRow | UnlabelledRow, questions: Questions, place: string): Named[] {
  const all = Object.entries(questions);
  const isForAll = (row.name ?? row.question ?? row.label ?? "") === "" && all.length > 0;
  return isForAll ? all : [questionOf(row, questions, place)];
}

/** Naming the catch-all is no reason to pay again. */
const digestOfQuestion = (question: Question): string =>
  digestOf(questionKey(question.type === "choice" ? { ...question, catchAll: "" } : question) + examplesKey(question));

const hasLabel = (row: { label?: Outcome | null }, [, question]: Named): row is LearnRow =>
  isLabel(question, row.label);

/** Reads all the rows, so that a fault in them, or more of them than can be learned, shows before anything is paid for. */
export async function sortRows(
  rows: Iterable<LearnRow | UnlabelledRow> | AsyncIterable<LearnRow | UnlabelledRow>,
  questions: Questions,
  pause: Pause,
): Promise<SortedRows> {
  const sorted: SortedRows = { labelled: [], lessons: [], unreadable: [] };
  const texts = new Map<string, { byPeople: Set<string>; all: Set<string> }>();
  const lessons = new Map<string, { input: Input; hash: string; gaps: Map<string, Gap> }>();
  const digests = new WeakMap<Question, string>();
  for await (const row of rows) {
    const number = sorted.labelled.length + 1;
    const place = `row ${number}`;
    if (!isRecord(row)) throw new InvalidRequestError(`${place} is not an object\nGive each row as { input, label }.`);
    if (row.question !== undefined && !digests.has(row.question)) checkQuestion(row.question, `${place}: question`);
    const asked = questionsIn(row, questions, place);
    const labelled = asked[0] && hasLabel(row, asked[0]) ? row : undefined;
    sorted.labelled.push(labelled ?? SKIPPED);
    const line = row.line || number;
    let input: Input;
    try {
      ({ input } = plainInput(row.input));
    } catch (error) {
      if (!labelled) sorted.unreadable.push({ line, error: messageOf(error) });
      continue;
    }
    const hash = textHash(inputText(input)).toString("base64");
    for (const [name, question] of asked) {
      const digest = digests.get(question) ?? digestOfQuestion(question);
      digests.set(question, digest);
      const id = digest + name;
      const known = texts.get(id) ?? { byPeople: new Set(), all: new Set() };
      texts.set(id, known);
      if (known.all.add(hash).size > MOST_ROWS) {
        throw new InvalidRequestError(
          `${quote(name)} has over ${grouped(MOST_ROWS)} rows, and the teacher was asked nothing\nLearn from a random sample of them.`,
        );
      }
      if (labelled) {
        known.byPeople.add(hash);
        continue;
      }
      const text = digestOf(JSON.stringify(input));
      const lesson = lessons.get(text) ?? { input, hash, gaps: new Map<string, Gap>() };
      const gap = lesson.gaps.get(id) ?? { key: digest + text, name, question, lines: [] };
      lessons.set(text, lesson);
      lesson.gaps.set(id, Object.assign(gap, { time: [gap.time, row.time].filter(Boolean).sort().at(-1) }));
      gap.lines.push(line);
    }
    await pause();
  }
  sorted.lessons = [...lessons.values()].flatMap(({ input, hash, gaps }) => {
    const open = [...gaps].filter(([id]) => !texts.get(id)?.byPeople.has(hash)).map(([, gap]) => gap);
    return open.length > 0 ? [{ input, gaps: open }] : [];
  });
  return sorted;
}
