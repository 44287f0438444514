import { createHash } from "node:crypto";
import { z } from "zod";
import { checkQuestion } from "../../core/check-questions.js";
import { FileError, messageOf } from "../../core/errors.js";
import { outcomesOf, type Question, questionKey } from "../../core/questions.js";
import { isRecord, own, recordOf } from "../../core/records.js";
import { quote } from "../../core/suggest.js";
import { ENTAILMENT } from "../local/recipes.js";
import type { Head } from "./head.js";
import { type StoredProfile, storedProfile } from "./profile.js";
import { storedReading } from "./reading.js";
import { restoreSeen } from "./seen.js";
import { restoreHead, storedHead } from "./stored-head.js";

const FORMAT = "sayso-learned";
const VERSION = 2;

const share = z.number().min(0).max(1);
const pinned = z.object({ id: z.string(), revision: z.string() });

const recipe = z.discriminatedUnion("name", [
  z.object({ name: z.literal("entailment") }),
  z.object({ name: z.literal("adapter"), adapter: z.string() }),
]);

const features = z.object({
  embedder: pinned.extend({ dimensions: z.int().min(1).max(4096) }),
  reader: pinned.extend({ recipe }).optional(),
});

/**
 * From a confidence of `threshold`, at most `maxError` of the answers are wrong, as shown on `rows` held-out rows, of
 * which the longest had `windows`.
 */
const bound = z.object({ threshold: share, maxError: share, rows: z.int(), windows: z.int().default(1) });

const entry = z.object({
  name: z.string(),
  question: z.custom<Question>(),
  /** The options or tags in the order of the weights, which the keys of an object would not keep. */
  order: z.array(z.string()).optional(),
  rows: z.int(),
  certified: bound.optional(),
  reading: storedReading.optional(),
  head: storedHead,
});

// Unknown members are passed over, so one that decides no answer can be added without a new version.
const version2 = z.object({
  version: z.literal(2),
  features,
  questions: z.array(entry).min(1),
  seen: z.base64().optional(),
  pickedUntil: z.string().optional(),
  columns: z.array(z.string()).min(1).optional(),
  // A damaged one is no reason to stop answering.
  profile: storedProfile.optional().catch(undefined),
});

const head1 = storedHead
  .omit({ centroids: true })
  .extend({ landmarks: storedHead.shape.centroids })
  .transform(({ landmarks, ...head }) => ({ ...head, centroids: landmarks }));

const version1 = z.object({
  version: z.literal(1),
  features: features.extend({ reader: pinned.extend({ recipe: z.literal(1).transform(() => ENTAILMENT) }).optional() }),
  questions: z.array(entry.extend({ head: head1 })).min(1),
});

const contents = z.discriminatedUnion("version", [version1, version2]);

export type Features = z.infer<typeof features>;
export type StoredQuestion = z.infer<typeof entry>;

export interface LearnedQuestion extends Omit<StoredQuestion, "head"> {
  head: Head;
}

export interface LearnedFile {
  path: string;
  version: 1 | 2;
  features: Features;
  questions: LearnedQuestion[];
  /** A digest of all that decides the answers, and of nothing else. */
  revision: string;
  /** Whether the file was made from a text. Left out where it is too old to tell. */
  hasSeen?: (text: string) => boolean;
  /** Those texts' hashes, as they are stored. */
  seen?: string;
  /** As in a `Source`. */
  pickedUntil?: string;
  /** The columns that were named as holding the text of its rows. */
  columns?: readonly string[];
  profile?: StoredProfile;
  /** Whether a tool has plainly moved the keys since sayso wrote them. */
  keysMoved: boolean;
}

function laidOut(content: unknown): string {
  const text = JSON.stringify(content, null, 2);
  // Lists of numbers take one line each. No string can match, since none holds a line break.
  return `${text.replace(/\[\n[-\d\s.,]+\]/g, (list) => list.replace(/\s+/g, ""))}\n`;
}

export const learnedFileText = (
  features: Features,
  questions: readonly StoredQuestion[],
  seen: string,
  ofRows?: Pick<LearnedFile, "pickedUntil" | "columns" | "profile">,
): string => laidOut({ format: FORMAT, version: VERSION, features, questions, seen, ...ofRows });

/** The text of a file that was read whole, with these bounds for its questions, and nothing else changed. */
export function withBounds(text: string, bounds: readonly StoredQuestion["certified"][]): string {
  const content: { questions: StoredQuestion[] } = JSON.parse(text);
  return laidOut({ ...content, questions: content.questions.map((one, at) => ({ ...one, certified: bounds[at] })) });
}

/** Whether a text is a learned file, of whatever version and however its keys are ordered. */
export function isLearnedFile(text: string): boolean {
  try {
    return JSON.parse(text).format === FORMAT;
  } catch {
    return false;
  }
}

/** A question with its options or tags in the given order. Throws unless that names each of them, in an order that they can have. */
export function inOrder(question: Question, order: readonly string[] | undefined): Question {
  if (question.type !== "choice" && question.type !== "tags") return question;
  const names = Object.keys(question.options);
  const options = recordOf(order ?? [], (name) => own(question.options, name) ?? null);
  const fits = names.length === order?.length && names.every((name) => Object.hasOwn(options, name));
  if (fits && Object.keys(options).every((name, index) => name === order[index])) return { ...question, options };
  throw new Error('"order" does not list the options');
}

const damaged = (path: string, problem: string): FileError =>
  new FileError(`${path} is damaged: ${problem}\nRestore it, or make it again with \`sayso learn\`.`);

function parsed(text: string, path: string): Record<string, unknown> {
  let content: unknown;
  try {
    content = JSON.parse(text);
  } catch (error) {
    throw damaged(path, `it is not JSON (${messageOf(error)})`);
  }
  if (!isRecord(content) || content.format !== FORMAT) {
    throw new FileError(`${path} is not a learned file\nMake one with \`sayso learn\`.`);
  }
  if (typeof content.version === "number" && content.version > VERSION) {
    throw new FileError(
      `${path} has format version ${content.version}, and this sayso reads up to ${VERSION}\nUpgrade sayso.`,
    );
  }
  return content;
}

/** Throws a `FileError` that names `path` unless the text is a whole learned file. */
export function readLearnedFile(text: string, path: string): LearnedFile {
  const content = parsed(text, path);
  const { data, error } = contents.safeParse(content);
  if (!data) throw damaged(path, `${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message}`);
  const { version, features } = data;
  // The schema has put every member but the question's in an order of its own.
  const digest = createHash("sha256").update(JSON.stringify([version, features]));
  const questions = data.questions.map((stored: StoredQuestion): LearnedQuestion => {
    try {
      checkQuestion(stored.question, "question");
      if (stored.question.type === "tags" && !stored.head.pooling) throw new Error("the pooling is missing");
      if (stored.head.reader && !features.reader) throw new Error("the reader is not named");
      const head = restoreHead(stored.head, outcomesOf(stored.question).length, features.embedder.dimensions);
      digest.update(JSON.stringify([stored.name, questionKey(stored.question), stored.order, stored.head]));
      if (stored.reading) digest.update(JSON.stringify(stored.reading));
      return { ...stored, question: version === 1 ? stored.question : inOrder(stored.question, stored.order), head };
    } catch (problem) {
      throw damaged(path, `in ${quote(stored.name)}, ${messageOf(problem).split("\n")[0]}`);
    }
  });
  // Sorting by name and sorting by length both move these, though the second leaves the outermost keys as they were.
  const keysMoved = [content.questions]
    .flat()
    .some((one) => !/^name,question,rows,/.test(Object.keys(Object(one)).join()));
  const hasSeen = data.version === 2 && data.seen !== undefined ? restoreSeen(data.seen) : undefined;
  const { seen, pickedUntil, columns, profile } = data.version === 2 ? data : {};
  return {
    path,
    version,
    hasSeen,
    seen,
    pickedUntil,
    columns,
    profile,
    features,
    questions,
    revision: digest.digest("hex").slice(0, 16),
    keysMoved,
  };
}
