import { basename } from "node:path";
import { type Answer, answerFrom, outcomeOf } from "../../core/answers.js";
import type { DecisionModel, DecisionRequest, Source } from "../../core/model.js";
import { type Input, outcomesOf, type Question } from "../../core/questions.js";
import { modelResult } from "../../core/results.js";
import { quote } from "../../core/suggest.js";
import { inputText } from "../../text/input-text.js";
import type { Embedder } from "../local/embedder.js";
import { doubtAbout, doubted, isOpen } from "../local/second-reading.js";
import {
  batchedEmbedding,
  type ReadOptions,
  readerScores,
  sentencesOf,
  startOf,
  type TextFeatures,
} from "./features.js";
import type { LearnedFile, LearnedQuestion } from "./file.js";
import { distributionOf, type Head } from "./head.js";
import { entryFor, mismatch, wordedAs } from "./match.js";
import { isSettled, readInput, readWithTheRest, type StoredReading } from "./reading.js";
import { UnknownQuestionError } from "./unknown-question.js";
import { asLearned, firstWindows, NGRAM_CHARACTERS } from "./version-1.js";

interface Matched {
  name: string;
  asked: Question;
  entry: LearnedQuestion;
}

/** Each question with its entry. Throws if any has none. */
function matched(id: string, entries: readonly LearnedQuestion[], { questions }: DecisionRequest): Matched[] {
  const found = Object.entries(questions).map(([name, asked]) => ({
    name,
    asked,
    entry: entryFor(entries, name, asked),
  }));
  const unknown = found.filter(({ entry }) => !entry);
  const nearMiss = unknown.find(({ asked }) => wordedAs(entries, asked).length > 0);
  const first = nearMiss ?? unknown[0];
  if (!first) return found.filter((one): one is Matched => one.entry !== undefined);
  throw new UnknownQuestionError(
    `${id} was not learned for the question ${quote(first.asked.instructions)}: ${mismatch(entries, first.asked)}\nAsk it as it was learned, learn it too, or name a fallback model for other questions.`,
    unknown.map(({ name }) => name),
    nearMiss !== undefined,
  );
}

/** The answer, with the options in the order in which they were asked. */
function answerTo(asked: Question, learned: Question, distribution: readonly number[]): Answer {
  if (asked.type !== "choice") return answerFrom(asked, distribution);
  const names = outcomesOf(learned);
  const inOrder = (name: string, index: number): number =>
    distribution[names[index] === name ? index : names.indexOf(name)] ?? 0;
  return answerFrom(asked, Object.keys(asked.options).map(inOrder));
}

/** Whether an answer is an outcome that no row was labelled with, which is never certified. */
export const isUntaught = ({ gates }: Head, learned: Question, answer: Answer): boolean =>
  gates.some(({ hint, outcome }) => hint === "description" && outcomesOf(learned)[outcome] === outcomeOf(answer));

/** The rows that certified say nothing of a text longer than any of them. */
function isCertified(
  { certified, head }: LearnedQuestion,
  learned: Question,
  answer: Answer,
  windows: number,
): boolean {
  if (!certified || answer.confidence < certified.threshold || windows > certified.windows) return false;
  return !isUntaught(head, learned, answer);
}

/** Does `work` once for each key, which by default is its argument. */
function once<Given, Result>(work: (given: Given) => Result, keyOf = (given: Given): unknown => given) {
  const results = new Map<unknown, Result>();
  return (given: Given): Result => {
    const result = results.get(keyOf(given)) ?? work(given);
    results.set(keyOf(given), result);
    return result;
  };
}

/** The model of a learned file. It embeds each input once, however many questions there are. */
export function modelOfFile(file: LearnedFile, embedder: Embedder, reader: DecisionModel): DecisionModel {
  const id = basename(file.path);
  const isOld = file.version === 1;
  const embed = batchedEmbedding(isOld ? firstWindows(embedder) : embedder.embedWindows);
  const reordered = new Map<LearnedQuestion, Promise<Question>>();
  function questionOf(entry: LearnedQuestion): Question | Promise<Question> {
    if (!isOld) return entry.question;
    const question = reordered.get(entry) ?? asLearned(file, entry, embedder);
    if (!reordered.has(entry)) question.catch(() => reordered.delete(entry));
    reordered.set(entry, question);
    return question;
  }
  const { revision, hasSeen, pickedUntil } = file;
  const certificates = file.questions.flatMap(({ name, question, certified }) =>
    certified
      ? { name, question, threshold: certified.threshold, maxError: certified.maxError, rows: certified.rows }
      : [],
  );
  return {
    id,
    info: { local: true, revision, pricePerToken: 0, certificates },
    takesTags: true,
    close: embedder.close,
    async decide(request, { signal, truncate, verbatim } = {}) {
      const questions = matched(id, file.questions, request);
      const options = { signal, truncate: isOld || truncate };
      // A long history must not have a short message refused.
      const mayCut = { signal, truncate: true };
      const readAs = once((reading: StoredReading | undefined) => readInput(request.input, reading), JSON.stringify);
      const textOf = once(inputText);
      const isSeen = once((text: string) => (hasSeen ? hasSeen(text) || undefined : null));
      const embeddedWith = once((call: ReadOptions) => once((text: string) => embed(text, call)));
      const sentencesIn = once((read: TextFeatures) => sentencesOf(embedder.embedWindows, read, signal));
      async function weigh(input: Input, { head }: LearnedQuestion, learned: Question, call = options) {
        const read = await embeddedWith(call)(textOf(input));
        const text = isOld ? read.text.slice(0, NGRAM_CHARACTERS) : read.text;
        const all = { ...read, text, input };
        const part = head.byStart ? startOf(all) : { ...all, sentences: await sentencesIn(read) };
        const reading = head.reader && (await readerScores(reader, part.input, learned, call));
        return {
          ...all,
          distribution: distributionOf(learned, head, { ...part, reader: reading?.scores }),
          cut: read.cut || (text.length < read.text.length && Boolean(head.ngrams ?? head.reader)),
          ofReader: reading?.warnings ?? [],
        };
      }
      const warnings = new Set<string>();
      async function answer({ name, asked, entry }: Matched): Promise<[string, Answer, Source]> {
        const learned = await questionOf(entry);
        const { asRow } = await readAs(entry.reading);
        const reading = entry.reading && verbatim ? { ...entry.reading, scope: "verbatim" as const } : entry.reading;
        const { followUp, isMarked, alone, withEarlier } = await readAs(reading);
        const first = await weigh(alone, entry, learned);
        const stands =
          followUp === "no" || isSettled(learned, entry.head, followUp, first.embedding, first.distribution);
        const { input, distribution, cut, windows, ofReader } = stands
          ? first
          : await weigh(withEarlier, entry, learned);
        const mayDoubt = reading && !reading.marked && isMarked && isOpen(learned, distribution);
        const rest = mayDoubt && (await weigh(await readWithTheRest(request.input, reading), entry, learned, mayCut));
        const unsure = rest ? doubted(learned, distribution, rest.distribution) : undefined;
        if (unsure) warnings.add(doubtAbout(id, name));
        const answer = answerTo(asked, learned, unsure ?? distribution);
        if (cut)
          warnings.add(
            `${id} read only the start of the input${isOld ? "\nLearn it again, and it reads long texts whole." : ""}`,
          );
        for (const warning of ofReader) warnings.add(warning);
        const seen = isSeen(textOf(asRow));
        const isReadAsRows = !unsure && textOf(input) === textOf(asRow);
        // The adapted reader warns only when it cut the input or was out of its depth.
        const certified =
          !cut && isReadAsRows && (isOld || ofReader.length === 0) && isCertified(entry, learned, answer, windows);
        return [
          name,
          answer,
          {
            model: id,
            revision,
            ...(seen !== undefined && { seen }),
            ...(pickedUntil && { pickedUntil }),
            ...(certified && { certified }),
          },
        ];
      }
      const answered = await Promise.all(questions.map(answer));
      return modelResult(id, {
        answers: Object.fromEntries(answered.map(([name, answer]) => [name, answer])),
        sources: Object.fromEntries(answered.map(([name, , source]) => [name, source])),
        usage: { inputTokens: 0, outputTokens: 0, cost: 0 },
        warnings: [...warnings],
      });
    },
  };
}
