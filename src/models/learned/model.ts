import { basename } from "node:path";
import { type Answer, answerFrom, outcomeOf, predicateAnswer } from "../../core/answers.js";
import type { DecisionModel, DecisionRequest, Source } from "../../core/model.js";
import { type Input, outcomesOf, type Question, questionKey } from "../../core/questions.js";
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
import { distributionOf, type Head, type InputFeatures } from "./head.js";
import { entryFor, mismatch, tagsByPredicate, wordedAs } from "./match.js";
import { isSettled, readInput, readWithTheRest, type StoredReading } from "./reading.js";
import { tagProbabilities } from "./tag-head.js";
import { UnknownQuestionError } from "./unknown-question.js";
import { asLearned, firstWindows, NGRAM_CHARACTERS } from "./version-1.js";

interface Matched {
  name: string;
  asked: Question;
  entry: LearnedQuestion;
  /** Where a predicate asks for one of the entry's tags. */
  tag?: string;
}

/** Each question with its entry. Throws if any has none. */
function matched(
  id: string,
  entries: readonly LearnedQuestion[],
  tags: ReadonlyMap<string, Pick<Matched, "entry" | "tag"> | undefined>,
  { questions }: DecisionRequest,
): Matched[] {
  const found = Object.entries(questions).map(([name, asked]) => {
    const entry = entryFor(entries, name, asked);
    return { name, asked, entry, ...(!entry && tags.get(questionKey(asked))) };
  });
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
function answerTo({ asked, tag }: Matched, learned: Question, distribution: readonly number[]): Answer {
  const names = outcomesOf(learned);
  if (tag !== undefined) return predicateAnswer(distribution[names.indexOf(tag)] ?? 0);
  if (asked.type !== "choice" && asked.type !== "tags") return answerFrom(asked, distribution);
  const inOrder = (name: string, index: number): number =>
    distribution[names[index] === name ? index : names.indexOf(name)] ?? 0;
  return answerFrom(asked, Object.keys(asked.options).map(inOrder));
}

/** What a head gives each of `outcomesOf` its question. */
export const probabilitiesOf = (question: Question, head: Head, features: InputFeatures): number[] =>
  question.type === "tags" ? tagProbabilities(head, features) : distributionOf(question, head, features);

/** Whether an answer has an outcome or a tag that no row was labelled with, which is never certified. */
export function isUntaught({ gates, frequency }: Head, learned: Question, answer: Answer): boolean {
  const outcomes = outcomesOf(learned);
  if (answer.type === "tags") return answer.tags.some((tag) => frequency[outcomes.indexOf(tag)] === 0);
  return gates.some(({ hint, outcome }) => hint === "description" && outcomes[outcome] === outcomeOf(answer));
}

/** The rows that certified say nothing of a text longer than any of them. */
function isCertified(
  { certified, head }: LearnedQuestion,
  learned: Question,
  answer: Answer,
  windows: number,
): boolean {
  // The bound is on whole sets of tags.
  if (answer.type !== learned.type) return false;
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
  const tags = tagsByPredicate(file.questions);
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
      const questions = matched(id, file.questions, tags, request);
      const options = { signal, truncate: isOld || truncate };
      // A long history must not have a short message refused.
      const mayCut = { signal, truncate: true };
      const readAs = once((reading: StoredReading | undefined) => readInput(request.input, reading), JSON.stringify);
      const textOf = once(inputText);
      const isSeen = once((text: string) => (hasSeen ? hasSeen(text) || undefined : null));
      const embeddedWith = once((call: ReadOptions) => once((text: string) => embed(text, call)));
      const sentencesFor = once((type: Question["type"]) =>
        once((read: TextFeatures) => sentencesOf(embedder.embedWindows, read, type, signal)),
      );
      async function weigh(input: Input, { head }: LearnedQuestion, learned: Question, call = options) {
        const read = await embeddedWith(call)(textOf(input));
        const text = isOld ? read.text.slice(0, NGRAM_CHARACTERS) : read.text;
        const all = { ...read, text, input };
        const part = head.byStart ? startOf(all) : { ...all, sentences: await sentencesFor(learned.type)(read) };
        const reading = head.reader && (await readerScores(reader, part.input, learned, call));
        return {
          ...all,
          distribution: probabilitiesOf(learned, head, { ...part, reader: reading?.scores }),
          cut: read.cut || (text.length < read.text.length && Boolean(head.ngrams ?? head.reader)),
          ofReader: reading?.warnings ?? [],
        };
      }
      const warnings = new Set<string>();
      // The predicates of an entry's tags share one weighing.
      const weighed = once(async (entry: LearnedQuestion) => {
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
        return { learned, asRow, input, distribution, cut, windows, ofReader, unsure };
      });
      async function answer(match: Matched): Promise<[string, Answer, Source]> {
        const { name, entry } = match;
        const { learned, asRow, input, distribution, cut, windows, ofReader, unsure } = await weighed(entry);
        if (unsure) warnings.add(doubtAbout(id, name));
        const answer = answerTo(match, learned, unsure ?? distribution);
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
