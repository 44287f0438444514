import { tmpdir } from "node:os";
import { dirname, extname } from "node:path";
import { codeOf, InvalidRequestError } from "../core/errors.js";
import type { Usage } from "../core/model.js";
import { unwritable } from "../files/writable.js";
import type { Budget } from "../models/wrappers/budget.js";
import { formatOf } from "../tables/open-table.js";
import type { OutputFormat } from "../tables/write-rows.js";
import { counted } from "../text/wording.js";
import type { AnswererFor } from "./answerer.js";
import { type AskOptions, askAll } from "./ask-all.js";
import { type DestinationOptions, destinationOf } from "./destination.js";
import { layoutOf } from "./layout.js";
import { closeProgress, expireProgress, type ProgressOptions, progressIn, unnamedProgress } from "./progress.js";
import { Scratch } from "./scratch.js";
import { openSource, type SourceOptions } from "./source.js";
import { type Written, writeAnswers } from "./write-answers.js";

export interface BatchOptions extends SourceOptions, DestinationOptions, ProgressOptions, AskOptions {
  /** By default what the extension of `out` names, else JSONL for JSON and CSV for the rest. */
  outFormat?: OutputFormat;
  /** Starts the output with a byte-order mark, by which Excel knows UTF-8. */
  bom?: boolean;
  /** What the model pays from. It is the whole batch's, so the answers of earlier runs count against it. */
  budget?: Budget;
}

export interface BatchSummary extends Written {
  rows: number;
  /** How many texts this run asked about. The other rows repeat one of those, were answered before, or hold none. */
  asked: number;
  model: string;
  /** Of all the batch's runs. */
  usage: Usage;
  seconds: number;
  /** The folder that still keeps the answers: some rows failed, or a limit left earlier runs' answers out. */
  progress?: string;
}

export function namedFormat({ out = "", outFormat }: BatchOptions): OutputFormat | undefined {
  const format = outFormat ?? formatOf(out);
  if (format === undefined || format === "csv" || format === "tsv" || format === "jsonl") return format;
  throw new InvalidRequestError(`sayso does not write ${extname(out)} files\nEnd --out with .csv, .tsv or .jsonl.`);
}

/**
 * Asks the questions about every row of a table, and writes the rows with their answers.
 * It reads the table three times: to check it, to get each text's reply into a store on disk, and to write the output.
 */
export async function runBatch(answererFor: AnswererFor, options: BatchOptions): Promise<BatchSummary> {
  const started = performance.now();
  const { questions, bom, limit, onNote } = options;
  const format = namedFormat(options);
  const to = destinationOf(options);
  await expireProgress();
  const scratchFolder = to.folder ? dirname(to.folder) : tmpdir();
  const scratch = new Scratch(scratchFolder);
  try {
    const source = await openSource(options, scratch);
    const layout = layoutOf(source, questions, format ?? (source.isJson ? "jsonl" : "csv"));
    const batch = { ...options, source, answererFor, check: to.checkFree };
    const progress = await (to.folder ? progressIn(to.folder, batch) : unnamedProgress(batch));
    const { folder, store, answerer } = progress;
    const earlier = store.answered();
    let keep = true;
    const noteKept = (texts: number): void =>
      onNote?.(`the answers for ${counted(texts, "text")} are kept in ${folder}; the next run goes on from there`);
    try {
      if (earlier > 0) onNote?.(`going on from the answers for ${counted(earlier, "text")} in ${folder}`);
      options.budget?.count(store.usage());
      const draft = scratch.file();
      const session = await answerer.begin(progress);
      const asking = askAll(source, progress, session, options);
      const writing = writeAnswers(draft, { source, store, asking, questions, layout, bom });
      await Promise.allSettled([asking.finished, writing.catch(asking.stop)]);
      await session.end?.();
      const [asked, written] = await Promise.all([asking.finished, writing]);
      await source.checkUnchanged();
      await to.deliver(draft, store);
      const isCut = earlier > 0 && source.rowCount === limit;
      if (isCut) noteKept(store.answered());
      keep = isCut || (written.failed > 0 && to.folder !== undefined);
      return {
        rows: source.rowCount,
        asked,
        model: answerer.identity.name,
        ...written,
        warnings: [...source.warnings, ...layout.warnings, ...written.warnings],
        usage: store.usage(),
        seconds: (performance.now() - started) / 1000,
        ...(keep && { progress: folder }),
      };
    } catch (error) {
      keep = !store.isEmpty();
      if (store.answered() > 0) noteKept(store.answered());
      throw error;
    } finally {
      await closeProgress(folder, store, keep);
    }
  } catch (error) {
    const isFull = /^(ENOSPC|EFBIG|EDQUOT)$/.test(codeOf(error) ?? "");
    throw isFull ? unwritable(`a draft of the rows in ${scratchFolder}`, error) : error;
  } finally {
    scratch.close();
  }
}
