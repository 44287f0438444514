import { rm, rmdir } from "node:fs/promises";
import { extname, join } from "node:path";
import { InvalidRequestError } from "../core/errors.js";
import type { Usage } from "../core/model.js";
import type { Questions } from "../core/questions.js";
import type { Counts } from "../run/tally.js";
import { formatOf } from "../tables/open-table.js";
import type { OutputFormat } from "../tables/write-rows.js";
import type { Answerer } from "./answerer.js";
import { type AskOptions, askAll } from "./ask-all.js";
import { type Destination, openDestination } from "./destination.js";
import { layoutOf } from "./layout.js";
import { resume } from "./resume.js";
import { openSource, type SourceOptions } from "./source.js";
import { openStore, type Store } from "./store.js";
import { writeAnswers } from "./write-answers.js";

export interface BatchOptions extends SourceOptions, AskOptions {
  questions: Questions;
  /** Where the questions came from, so that `out` cannot replace it. */
  questionsFile?: string;
  /** By default stdout, and then a run cannot be resumed. */
  out?: string;
  /** By default what the extension of `out` names, else JSONL for JSON and CSV for the rest. */
  outFormat?: OutputFormat;
  /** Starts the output with a byte-order mark, by which Excel knows UTF-8. */
  bom?: boolean;
  /** Adds each row's id in the journal. */
  ids?: boolean;
  /** Lets the batch replace `out`, and drop answers that were given to other questions or by another model. */
  overwrite?: boolean;
  /** Hears how many texts have answers waiting in the progress folder, when a run starts or is cut short with some. */
  onKept?: (when: "start" | "stop", texts: number, folder: string) => void;
}

export interface BatchSummary extends Counts {
  rows: number;
  /** How many texts this run asked about. The other rows repeat one of those, were answered before, or hold none. */
  asked: number;
  model: string;
  /** Of all the batch's runs. */
  usage: Usage;
  seconds: number;
  /** The folder that keeps the answers, if some rows failed. */
  progress?: string;
}

const FILES = { store: "progress.db", output: "output", input: "input" };

export function namedFormat({
  out = "",
  outFormat,
}: Pick<BatchOptions, "out" | "outFormat">): OutputFormat | undefined {
  const format = outFormat ?? formatOf(out);
  if (format !== "json" && format !== "xlsx") return format;
  throw new InvalidRequestError(`sayso does not write ${extname(out)} files\nEnd --out with .csv, .tsv or .jsonl.`);
}

async function answer(answerer: Answerer, options: BatchOptions, to: Destination, store: Store): Promise<BatchSummary> {
  const started = performance.now();
  const { questions, overwrite, bom, ids, signal, onKept } = options;
  const { folder } = to;
  const format = namedFormat(options);
  await to.checkFree(store);
  const source = await openSource(options, join(folder, FILES.input));
  const layout = layoutOf(source, { questions, ids, format: format ?? (source.isJson ? "jsonl" : "csv") });
  const model = await answerer.identity(signal);
  const id = resume(store, { questions, model, source }, { folder, overwrite });

  const tellKept = (when: "start" | "stop"): void => {
    const texts = to.isResumable ? store.answered() : 0;
    if (texts > 0) onKept?.(when, texts, folder);
  };
  const session = await answerer.begin({ id, questions, store });
  tellKept("start");
  const finished = join(folder, FILES.output);
  const asking = askAll(source, store, session, options);
  const writing = writeAnswers(finished, { source, store, asking, questions, layout, bom });
  await Promise.allSettled([asking.finished, writing.catch(asking.stop)]);
  await session.end?.();
  const [asked, counts] = await Promise.all([asking.finished, writing]).catch((error) => {
    tellKept("stop");
    throw error;
  });
  await source.checkUnchanged();
  await to.deliver(finished, store);
  return {
    rows: source.rowCount,
    asked,
    model: model.name,
    ...counts,
    warnings: [...source.warnings, ...layout.warnings, ...counts.warnings],
    usage: store.usage(),
    seconds: (performance.now() - started) / 1000,
    ...(counts.failed > 0 && to.isResumable && { progress: folder }),
  };
}

/** Removes sayso's own files by name, since a folder of that name may have been the user's. */
async function tidy(folder: string, keepsStore: boolean): Promise<void> {
  const names = [FILES.input, FILES.output, ...(keepsStore ? [] : [FILES.store])];
  await Promise.allSettled(names.map((name) => rm(join(folder, name))));
  if (!keepsStore) await Promise.allSettled([rmdir(folder)]);
}

/**
 * Asks the questions about every row of a table, and writes the rows with their answers.
 * It reads the table three times: to check it, to get each text's reply into a store on disk, and to write the output.
 */
export async function runBatch(answerer: Answerer, options: BatchOptions): Promise<BatchSummary> {
  const { file, questionsFile = file, out, overwrite } = options;
  const to = await openDestination({ out, overwrite, reads: [file, questionsFile] });
  const store = openStore(join(to.folder, FILES.store));
  let summary: BatchSummary | undefined;
  try {
    summary = await answer(answerer, options, to, store);
    return summary;
  } finally {
    const keepsStore = summary ? summary.progress !== undefined : to.isResumable && !store.isEmpty();
    store.close({ durably: keepsStore });
    await tidy(to.folder, keepsStore);
  }
}
