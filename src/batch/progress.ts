// The folder in which a batch keeps its replies, and the rules by which a later run goes on from them.
import { mkdirSync, mkdtempSync, readdirSync, statSync } from "node:fs";
import { readdir, rm, rmdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { codeOf, InvalidRequestError, SaysoError } from "../core/errors.js";
import { examplesKey } from "../core/examples.js";
import { type Questions, questionKey } from "../core/questions.js";
import { checkWritable, unwritable } from "../files/writable.js";
import type { Reply } from "../run/reply.js";
import { dataFolder } from "../settings/folders.js";
import { counted } from "../text/wording.js";
import type { Answerer, AnswererFor, RunningBatch } from "./answerer.js";
import { Aliases, type ModelIdentity } from "./identity.js";
import { digestOf, type Source } from "./source.js";
import { openStore, type Store } from "./store.js";

export interface ProgressOptions {
  questions: Questions;
  /** Lets the batch replace its output, and drop answers that were given to other questions or by another model. */
  overwrite?: boolean;
  truncate?: boolean;
  verbatim?: boolean;
  /** Hears of answers that are kept, gone on from or found damaged, and of other things that need no action. */
  onNote?: (message: string) => void;
}

export interface Progress extends RunningBatch {
  folder: string;
  store: Store;
  answerer: Answerer;
  /** Throws if a reply is from another model than the earlier runs' were. Such a reply is not kept. */
  checkModel(reply: Reply): void;
}

interface Batch extends ProgressOptions {
  source: Source;
  answererFor: AnswererFor;
  /** Throws if the batch may not go ahead, before anything in the store is dropped. */
  check(store: Store): Promise<void>;
}

const STORE = "progress.db";
/** Long enough for a month's quota to come back. */
const UNNAMED_LIFE_MS = 31 * 24 * 3600 * 1000;

function questionsDigest(questions: Questions): string {
  const keys = Object.entries(questions).map(
    ([name, question]) => JSON.stringify([name, questionKey(question)]) + examplesKey(question),
  );
  return digestOf(keys.sort().join("\n"));
}

type Change = [change: string, undo?: string];

function modelChange(begun: ModelIdentity | undefined, now: ModelIdentity): Change {
  if (begun?.name !== now.name) return [`the model has changed (${begun?.name ?? "unknown"}, now ${now.name})`];
  // A model in this process is given the recipe, so only workers have another.
  if (now.recipe && begun.recipe && JSON.stringify(now.recipe) !== JSON.stringify(begun.recipe)) {
    return ["the model has changed (the workers have another version of local)", "Leave out --redis"];
  }
  return [`the model has changed (${now.name}: its endpoint, file or settings)`];
}

/** Makes sure that the store holds only sound answers to this batch. Answers to another are dropped only with `overwrite`. */
async function resume(folder: string, store: Store, batch: Batch): Promise<Progress> {
  const { questions, source, answererFor, overwrite, verbatim = false, onNote } = batch;
  const since = `since the answers in ${folder} were given`;
  const refuse = (effect: string, change: string, undo = "Undo that"): void => {
    if (overwrite || store.answered() === 0) return;
    throw new InvalidRequestError(
      `${change} ${since}\n${undo} to go on, name another --out, or add --overwrite to ${effect}.`,
    );
  };
  await batch.check(store);
  const was = store.identity();
  let begun = store.answered() > 0 ? was : undefined;
  let answerer = await answererFor(begun);
  let aliases = new Aliases(answerer.identity, questions);
  let change: Change | undefined = ["the questions have changed"];
  if (store.fact("questions") === questionsDigest(questions)) {
    const damaged = store.review(questions, (reply) => aliases.note(reply));
    if (damaged > 0) onNote?.(`the replies for ${counted(damaged, "text")} in ${folder} are damaged; asking again`);
    const { digest, format1Digests = [] } = answerer.identity;
    const isSame = was && ([digest, ...format1Digests].includes(was.digest) || aliases.arePinned(was));
    change = isSame ? undefined : modelChange(was, answerer.identity);
    if (verbatim !== (store.fact("verbatim") === "true"))
      change ??= [`--verbatim was ${verbatim ? "added" : "left out"}`];
  }
  if (change) {
    refuse("start again", ...change);
    store.clear();
    if (begun) answerer = await answererFor();
    [begun, aliases] = [undefined, new Aliases(answerer.identity, questions)];
  } else if (store.fact("input") !== source.digest) {
    refuse("ask about the texts that are new", `the input (${source.name}, or the columns read) has changed`);
  }

  const id = store.fact("id") ?? crypto.randomUUID();
  const truncate = batch.truncate || (begun !== undefined && store.fact("truncate") === "true");
  store.note({
    id,
    questions: questionsDigest(questions),
    input: source.digest,
    identity: JSON.stringify(answerer.identity),
    truncate: String(truncate),
    verbatim: String(verbatim),
  });
  const moved = (reply: Reply): ReturnType<Aliases["moved"]> => ("error" in reply ? undefined : aliases.moved(reply));
  return {
    folder,
    store,
    answerer,
    id,
    questions,
    truncate,
    verbatim,
    keep: (replies) => store.keep(replies.filter(({ reply }) => !moved(reply))),
    checkModel(reply) {
      const move = moved(reply);
      if (!move) return;
      throw new InvalidRequestError(
        `${move.change} ${since}\n${move.fix} to go on with the same model, or delete that folder to start again.`,
      );
    },
  };
}

/** Closes the store, and unless it is to be kept removes sayso's own files by name: the folder may have been the user's. */
export async function closeProgress(folder: string, store: Store, keep: boolean): Promise<void> {
  store.close({ durably: keep });
  // A killed run of format 1 left a copy of its input, and its output so far.
  await Promise.allSettled(["input", "output", ...(keep ? [] : [STORE])].map((name) => rm(join(folder, name))));
  if (!keep) await Promise.allSettled([rmdir(folder)]);
}

/** The progress of a batch whose output is a file, in a folder beside that. */
export async function progressIn(folder: string, batch: Batch): Promise<Progress> {
  try {
    mkdirSync(folder, { mode: 0o700 });
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw unwritable(folder, error);
  }
  const store = openStore(join(folder, STORE), batch.onNote);
  return resume(folder, store, batch).catch(async (error) => {
    await closeProgress(folder, store, !store.isEmpty());
    throw error;
  });
}

const batchesFolder = (): string => join(dataFolder(), "batches");

/** Deletes the progress of batches to a stream that nobody went on with, since no user comes across it. */
export async function expireProgress(): Promise<void> {
  const expire = async (folder: string): Promise<void> => {
    const changed = [".", ...readdirSync(folder)].map((name) => statSync(join(folder, name)).mtimeMs);
    if (Date.now() - Math.max(...changed) < UNNAMED_LIFE_MS) return;
    // Opening fails while a run has it.
    await closeProgress(folder, openStore(join(folder, STORE)), false);
  };
  const names = await readdir(batchesFolder()).catch(() => []);
  await Promise.allSettled(
    names.filter((name) => name.startsWith("sayso-")).map((name) => expire(join(batchesFolder(), name))),
  );
}

function sharedFolder(): string {
  const folder = batchesFolder();
  try {
    checkWritable(folder);
  } catch {
    // As in a container whose settings are mounted read-only.
    return tmpdir();
  }
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/** The progress of a batch to a stream: what a stopped run of the same rows, questions and model left, or else a new one. */
export async function unnamedProgress(batch: Batch): Promise<Progress> {
  const shared = sharedFolder();
  const stem = `sayso-${digestOf(batch.source.digest + questionsDigest(batch.questions))}-`;
  for (const name of readdirSync(shared).filter((name) => name.startsWith(stem))) {
    if (statSync(join(shared, name), { throwIfNoEntry: false })?.uid !== (process.getuid?.() ?? 0)) continue;
    try {
      return await progressIn(join(shared, name), { ...batch, overwrite: false });
    } catch (error) {
      // It is in use, or another model's.
      if (!(error instanceof SaysoError)) throw error;
    }
  }
  return progressIn(mkdtempSync(join(shared, stem)), batch);
}
