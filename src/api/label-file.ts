import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, parse, relative, resolve } from "node:path";
import { Scratch } from "../batch/scratch.js";
import { fileDigest, rereadable } from "../batch/source.js";
import { InvalidRequestError } from "../core/errors.js";
import { narrowedMode } from "../files/mode.js";
import { replaceFileFrom } from "../files/replace.js";
import { checkOutput } from "../files/writable.js";
import { labelledLines } from "../label/labelled-table.js";
import { Labelling } from "../label/labelling.js";
import { openSource, type SourceOptions } from "../label/source.js";
import { LabelStore } from "../label/store.js";
import { type LearnRow, withLevelNamed } from "../learn/data-sets.js";
import type { LearnResult } from "../learn/learn-file.js";
import { embedder } from "../models/local/embedder.js";
import { labelledRows } from "../tables/labelled-rows.js";
import { formatOf } from "../tables/open-table.js";
import { nameOf } from "../tables/text-chunks.js";
import type { OutputFormat } from "../tables/write-rows.js";
import { type LearnOptions, learnFrom } from "./learn.js";

export interface LabelFileOptions
  extends Omit<SourceOptions, "path" | "name">,
    Pick<LearnOptions, "embedder" | "reader" | "verbatim" | "overwrite"> {
  /** A path, or `-` for stdin. */
  file: string;
  /** Where the questions came from, so that `out` cannot replace it. */
  questionsFile: string;
  /** The labelled table. By default it is beside the file, and named after it. */
  out?: string;
  maxError: number;
  onWarning(message: string): void;
}

export interface LabelFile {
  labelling: Labelling;
  /** The file, the labelled table and the learned file. */
  paths: { file: string; table: string; learned: string };
  maxError: number;
  /** Writes the labelled table. */
  write(): Promise<void>;
  /** Writes the table, and then the learned file from it. */
  learn(options: Pick<LearnOptions, "signal" | "onProgress">): Promise<LearnResult>;
}

const withEnding = (path: string, ending: string): string => join(dirname(path), parse(path).name + ending);

function outputOf({ file, out }: LabelFileOptions, isJson: boolean): { out: string; format: OutputFormat } {
  const usual = isJson ? "jsonl" : "csv";
  if (out === undefined && file === "-")
    throw new InvalidRequestError(
      `rows from stdin have no name to keep their labels under\nAdd --out labelled.${usual}.`,
    );
  if (out === undefined) return { out: relative(".", withEnding(resolve(file), `.labelled.${usual}`)), format: usual };
  const format = formatOf(out);
  if (format === "jsonl" || format === "csv" || format === "tsv")
    if (isJson === (format === "jsonl")) return { out, format };
  throw new InvalidRequestError(
    `--out ${out} cannot hold the rows of ${nameOf(file)}\nEnd its name in ${isJson ? ".jsonl" : ".csv or .tsv"}.`,
  );
}

/** Opens a file for labelling. It resolves once the header has been read. */
export async function labelFile(options: LabelFileOptions): Promise<LabelFile> {
  const { file, questionsFile, questions, maxError, verbatim, onWarning } = options;
  const scratch = new Scratch(tmpdir());
  const reading = { ...options, name: nameOf(file), path: await rereadable({ file }, scratch) };
  if (reading.path === file) scratch.close();
  const source = await openSource(reading);
  const { out, format } = outputOf(options, source.table.isJson);
  const reads = [file, questionsFile];
  checkOutput(out, { reads, overwrite: true });
  const store = new LabelStore(`${out}.store`);
  const present = async (): Promise<string> => (existsSync(out) ? fileDigest(out) : "none");
  const given = options.overwrite && (await present());

  /** What was written here may be replaced, unless someone has worked on it since. */
  async function checkFree(): Promise<void> {
    const ours = existsSync(store.folder) ? await store.fact<string[]>("tables") : undefined;
    checkOutput(out, { reads, overwrite: [given, ...(ours ?? [])].includes(await present()) });
  }
  await checkFree();
  const labelling = new Labelling(source, store, {
    ...{ maxError, verbatim, onWarning },
    embedder: embedder(options.embedder ?? "english"),
  });

  async function* lines(): AsyncGenerator<string> {
    const sum = createHash("sha256");
    for await (const line of labelledLines(await openSource(reading), await labelling.labels(), format)) {
      sum.update(line);
      yield line;
    }
    await checkFree();
    // Both are noted, since a kill may come before or after the move.
    await store.note("tables", [await present(), sum.digest("base64url")]);
  }
  const write = (): Promise<void> => replaceFileFrom(out, lines(), { mode: narrowedMode(file, out) });

  const learned = withEnding(out, ".sayso.json");
  async function learn(calling: Pick<LearnOptions, "signal" | "onProgress">): Promise<LearnResult> {
    await write();
    const [only, another] = source.asked;
    const table = { questions, column: source.textColumns, label: another ? undefined : only?.column };
    async function* rows(): AsyncGenerator<LearnRow> {
      // Those that are bad were told of when the file was read.
      for await (const row of labelledRows(out, { ...table, skipBadRows: true })) yield withLevelNamed(row);
    }
    const { column, embedder, reader } = options;
    const asked = { ...calling, column, embedder, reader, maxError, verbatim, truncate: true };
    const result = await learnFrom([out, ...reads], { ...asked, rows: rows(), out: learned });
    return { ...result, warnings: [...labelling.gapWarnings(), ...result.warnings] };
  }
  return { labelling, paths: { file: nameOf(file), table: out, learned }, maxError, write, learn };
}
