import { z } from "zod";
import { checkQuestion } from "../../core/check-questions.js";
import { FileError, messageOf } from "../../core/errors.js";
import { outcomesOf, type Question } from "../../core/questions.js";
import { isRecord } from "../../core/records.js";
import { quote } from "../../core/suggest.js";
import type { Head } from "./head.js";
import { restoreHead, storedHead } from "./stored-head.js";

const FORMAT = "sayso-learned";
const VERSION = 1;

const share = z.number().min(0).max(1);
const pinned = z.object({ id: z.string(), revision: z.string() });

const features = z.object({
  embedder: pinned.extend({ dimensions: z.int().min(1).max(4096) }),
  reader: pinned.extend({ recipe: z.int() }).optional(),
});

/** From a confidence of `threshold`, at most `maxError` of the answers are wrong, as shown on `rows` held-out rows. */
const bound = z.object({ threshold: share, maxError: share, rows: z.int() });

const entry = z.object({
  name: z.string(),
  question: z.custom<Question>(),
  rows: z.int(),
  certified: bound.optional(),
  head: storedHead,
});

const contents = z.object({ features, questions: z.array(entry).min(1) });

export type Features = z.infer<typeof features>;
export type StoredEntry = z.infer<typeof entry>;

/** One learned question. */
export interface Entry extends Omit<StoredEntry, "head"> {
  head: Head;
}

export interface LearnedFile {
  features: Features;
  questions: Entry[];
}

export function learnedFileText(features: Features, questions: readonly StoredEntry[]): string {
  const text = JSON.stringify({ format: FORMAT, version: VERSION, features, questions }, null, 2);
  // Lists of numbers take one line each. No string can match, since none holds a line break.
  return `${text.replace(/\[\n[-\d\s.,]+\]/g, (list) => list.replace(/\s+/g, ""))}\n`;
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
  if (content.version !== VERSION) throw damaged(path, "it has no format version");
  return content;
}

/** Throws a `FileError` that names `path` unless the text is a whole learned file. */
export function readLearnedFile(text: string, path: string): LearnedFile {
  const { data, error } = contents.safeParse(parsed(text, path));
  if (!data)
    throw damaged(
      path,
      error.issues
        .slice(0, 1)
        .map((issue) => `${issue.path.join(".")}: ${issue.message}`)
        .join(),
    );
  const restore = (stored: StoredEntry): Entry => {
    try {
      checkQuestion(stored.question, "question");
      if (stored.head.reader && !data.features.reader) throw new Error("the reader is not named");
      const head = restoreHead(stored.head, outcomesOf(stored.question).length, data.features.embedder.dimensions);
      return { ...stored, head };
    } catch (problem) {
      throw damaged(path, `in ${quote(stored.name)}, ${messageOf(problem).split("\n")[0]}`);
    }
  };
  return { features: data.features, questions: data.questions.map(restore) };
}
