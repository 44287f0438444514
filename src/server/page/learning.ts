import type { LabelFile } from "../../api/label-file.js";
import { type LearnOptions, learn } from "../../api/learn.js";
import { messageOf } from "../../core/errors.js";
import type { Outcome } from "../../core/questions.js";
import { allItems } from "../../journal/all-items.js";
import { carriedOver } from "../../label/earlier.js";
import { type LearnRow, withLevelNamed } from "../../learn/data-sets.js";
import type { LearnResult } from "../../learn/learn-file.js";
import { learnReport } from "../../learn/report.js";
import type { LearnEvent } from "./shapes.js";

interface LearnRequest extends Pick<LearnOptions, "maxError" | "embedder"> {
  question: number;
  /** Earlier wordings of it, whose labels are to teach too. */
  earlier: number[];
}

type Learn = (options: Pick<LearnOptions, "signal" | "onProgress">) => Promise<LearnResult & { name: string }>;

/** Tells of learning a line at a time. A reader that leaves calls it off. */
function told(learning: Learn): Response {
  const left = new AbortController();
  const lines = new ReadableStream<Uint8Array>({
    start(stream) {
      const tell = (event: LearnEvent): void => {
        if (!left.signal.aborted) stream.enqueue(Buffer.from(`${JSON.stringify(event)}\n`));
      };
      learning({ signal: left.signal, onProgress: (progress) => tell({ progress }) })
        .then(({ name, file, reports, warnings }) =>
          tell({ learned: { name, file, warnings, summary: learnReport(reports, name, Buffer.byteLength(file)) } }),
        )
        .catch((error) => tell({ error: { message: messageOf(error) } }))
        .then(() => left.signal.aborted || stream.close());
    },
    cancel: () => left.abort(),
  });
  return new Response(lines, { headers: { "content-type": "application/x-ndjson" } });
}

/** An earlier wording's labels answered another question, so they never certify this one, and give way to its own. */
async function* rowsOf(questionId: number, earlier: readonly number[]): AsyncGenerator<LearnRow> {
  const first = await allItems({ questionId }).next();
  if (first.done) return;
  const { name, question } = first.value;
  const inputs = new Set<string>();
  for (const id of [questionId, ...earlier]) {
    for await (const { input, time, label: given, ...item } of allItems({ questionId: id, labelled: true })) {
      const [isOwn, json] = [id === questionId, JSON.stringify(input)];
      const label = given && (isOwn ? given.value : carriedOver(given.value, item.question, { name, question }));
      if (label === undefined || (!isOwn && inputs.has(json))) continue;
      if (isOwn) inputs.add(json);
      yield withLevelNamed({ name, question, input, time, label, random: isOwn && given?.random });
    }
  }
}

/** Learns one question from the journal's labels. */
export const learningJournal = ({ question, earlier, ...options }: LearnRequest): Response =>
  told(async (calling) => {
    const result = await learn({ ...options, ...calling, rows: rowsOf(question, earlier) });
    const stem = Object.keys(result.reports)
      .join("-")
      .replace(/[^\p{L}\p{N}_-]+/gu, "-");
    return { ...result, name: `${stem.slice(0, 60)}.sayso.json` };
  });

export const learningFile = ({ learn, paths }: LabelFile): Response =>
  told(async (calling) => ({ ...(await learn(calling)), name: paths.learned }));

/** The likelier outcome for each of the journal's answers whose label is likely wrong, surest first. */
export async function disputedIn(questionId: number | undefined): Promise<Map<number, Outcome>> {
  const rows: LearnRow[] = [];
  for await (const { answerId, input, name, question, label } of allItems({ questionId, labelled: true })) {
    if (label) rows.push(withLevelNamed({ id: String(answerId), input, name, question, label: label.value }));
  }
  if (rows.length === 0) return new Map();
  const { reports } = await learn({ rows, reader: false, truncate: true });
  const disputes = Object.values(reports).flatMap(({ disputed }) => disputed);
  return new Map(
    disputes.sort((a, b) => b.confidence - a.confidence).map(({ id, suggested }) => [Number(id), suggested]),
  );
}
