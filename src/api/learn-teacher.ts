import { mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { estimateOf, sizeOf } from "../batch/dry-run.js";
import { digestOf } from "../batch/source.js";
import { openStore } from "../batch/store.js";
import { SaysoError } from "../core/errors.js";
import type { DecisionModel } from "../core/model.js";
import { checkWritable } from "../files/writable.js";
import { dataSetsFrom, type LearnRow, questionOf, SKIPPED } from "../learn/data-sets.js";
import type { LearnFileOptions } from "../learn/learn-file.js";
import { pacing } from "../learn/pacing.js";
import { refuseJev, requestOf, type TeacherReport, Teaching } from "../learn/teacher.js";
import { type Lesson, sortRows, type UnlabelledRow } from "../learn/unlabelled.js";
import { VENDOR_TERMS } from "../learn/vendor-terms.js";
import type { LearnedFile } from "../models/learned/file.js";
import { learnedFile } from "../models/learned/index.js";
import type { Budget } from "../models/wrappers/budget.js";
import { batchModel } from "../resolve/batch-model.js";
import { describeModel, type TargetDescription } from "../resolve/describe-model.js";
import type { ModelSpec } from "../resolve/model-choice.js";
import { evenTurns } from "../run/pace.js";
import { replyTo } from "../run/reply.js";
import { recurringText } from "../run/tally.js";
import { dataFolder } from "../settings/folders.js";
import { counted, dollars } from "../text/wording.js";

type Row = LearnRow | UnlabelledRow;

export interface TeachOptions extends Omit<LearnFileOptions, "rows"> {
  rows: Iterable<Row> | AsyncIterable<Row>;
  teacher: ModelSpec;
  out?: string;
  budget?: Budget;
  concurrency?: number;
  rate?: number;
  onNote(message: string): void;
}

/**
 * Where a teacher's answers are kept, for every later run that names it. An id says little of what a model of one's own
 * does, so its answers are kept for one `out` alone.
 */
function storePath({ kind }: TargetDescription, digest: string, { out, verbatim }: TeachOptions): string {
  if (kind === "given" && out === undefined) return ":memory:";
  const marks = [digest, kind === "given" && resolve(out ?? ""), kind !== "hosted" && verbatim === true];
  const path = join(dataFolder(), "teachers", `${digestOf(JSON.stringify(marks))}.db`);
  checkWritable(path);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  return path;
}

function planText(teacher: TargetDescription, due: readonly Lesson[], budget?: Budget): string {
  const asking = `asking ${teacher.id} about ${counted(due.length, "text")}`;
  if (!due[0] || teacher.pricePerToken === 0) return asking;
  const priced = teacher.pricePerToken === undefined ? { ...teacher, ...budget?.prices } : teacher;
  const bytes = due.reduce((total, { input }) => total + sizeOf(input), 0);
  const { cost } = estimateOf(priced, requestOf(due[0]), { texts: due.length, bytes });
  return `${asking}, ${cost === undefined ? "at a price that is not known" : `for about ${dollars(cost)}`}`;
}

/**
 * Whether a learned file behind the teacher may have been made from one of the rows that would certify. It would hand
 * their labels on through the texts like them. Only a teacher on this machine is asked, since that costs nothing.
 */
async function mayKnowSample(model: DecisionModel, rows: readonly LearnRow[], options: TeachOptions): Promise<boolean> {
  const { questions = {}, signal, verbatim } = options;
  for (const row of rows) {
    if (row === SKIPPED || row.random === false || row.modelLabelled) continue;
    if (!model.info?.local) return true;
    const request = { input: row.input, questions: Object.fromEntries([questionOf(row, questions, "a row")]) };
    const reply = await replyTo(model, request, { signal, truncate: true, verbatim, origin: "learn" });
    if ("error" in reply || Object.values(reply.sources).some(({ seen }) => seen !== undefined)) return true;
  }
  return false;
}

/** People's rows, and after them the teacher's labels for the rest. */
export async function taughtRows(
  options: TeachOptions,
): Promise<{ rows: LearnRow[]; report: TeacherReport; file?: LearnedFile }> {
  const { teacher, questions = {}, budget, concurrency, rate, verbatim, onNote } = options;
  const description = describeModel({ model: teacher });
  // Vercel has every model of this wire under /typesafe/, so the path says nothing.
  refuseJev([description.id, /\/\/([^/]*)/.exec(description.endpoint ?? "")?.[1] ?? ""]);
  const paced = await batchModel({ model: teacher, budget, concurrency, rate }, () => evenTurns(rate));
  const pause = pacing(options.signal);
  const sorted = await sortRows(options.rows, questions, pause);
  // A wrong label shows before anything is paid for.
  await dataSetsFrom(sorted.labelled, questions, pause, verbatim);
  if (!paced.model.info?.local) onNote(`the answers of ${description.id} are taken as labels\n${VENDOR_TERMS}`);
  const path = storePath(description, paced.identity.digest, options);
  const store = openStore(path, onNote, "Wait for it to end.");
  try {
    const teaching = new Teaching(sorted, store);
    const asked = teaching.due.length;
    const kept = sorted.lessons.length - asked;
    if (kept > 0) onNote(`going on from the answers for ${counted(kept, "text")} in ${path}`);
    if (asked > 0) onNote(planText(description, teaching.due, budget));
    budget?.count(teaching.earlier);
    const usage = await teaching.ask(paced, options).catch((error) => {
      const isKept = store.answered() > 0 && path !== ":memory:";
      if (isKept) onNote(`the answers so far are kept in ${path}; the next run goes on from there`);
      throw error;
    });
    const { rows, counts } = teaching.outcome();
    if (rows.length === 0 && counts.errors[0] && sorted.labelled.every((row) => row === SKIPPED))
      throw new SaysoError(`${description.id} labelled no row: ${recurringText(counts.errors[0])}`);
    let { labelled } = sorted;
    if (options.maxError && teaching.isByLearnedFile && (await mayKnowSample(paced.model, labelled, options))) {
      onNote(
        `no row certifies, since ${description.id} may have learned from the labelled ones\nCertify on rows that are new to it, with \`sayso certify\`.`,
      );
      labelled = labelled.map((row) => (row === SKIPPED ? row : { ...row, random: false }));
    }
    const file = description.kind === "learned" ? learnedFile(description.id) : undefined;
    return { file, rows: [...labelled, ...rows], report: { model: paced.identity.name, ...counts, asked, usage } };
  } finally {
    store.close({ durably: true });
  }
}
