import { journalRows } from "../../api/journal-rows.js";
import { type LearnOptions, learn } from "../../api/learn.js";
import { messageOf } from "../../core/errors.js";
import { type LearnRow, withLevelNamed } from "../../learn/data-sets.js";
import { learnReport } from "../../learn/report.js";
import type { LearnEvent } from "./shapes.js";

interface LearnRequest extends Pick<LearnOptions, "maxError" | "embedder"> {
  question: number;
}

async function* rowsOf(questionId: number): AsyncGenerator<LearnRow> {
  for await (const row of journalRows({ questionId })) yield withLevelNamed(row);
}

async function learnQuestion(
  { question, ...options }: LearnRequest,
  signal: AbortSignal,
  tell: (event: LearnEvent) => void,
): Promise<void> {
  const { file, reports, warnings } = await learn({
    ...options,
    rows: rowsOf(question),
    signal,
    onProgress: (progress) => tell({ progress }),
  });
  const name = `${Object.keys(reports)
    .join("-")
    .replace(/[^\p{L}\p{N}_-]+/gu, "-")
    .slice(0, 60)}.sayso.json`;
  tell({ learned: { name, file, warnings, summary: learnReport(reports, name, Buffer.byteLength(file)) } });
}

/** Learns one question from the journal's labels, telling of it a line at a time. A reader that leaves calls it off. */
export function learning(request: LearnRequest): Response {
  const left = new AbortController();
  const lines = new ReadableStream<Uint8Array>({
    start(stream) {
      const tell = (event: LearnEvent): void => {
        if (!left.signal.aborted) stream.enqueue(Buffer.from(`${JSON.stringify(event)}\n`));
      };
      learnQuestion(request, left.signal, tell)
        .catch((error) => tell({ error: { message: messageOf(error) } }))
        .then(() => left.signal.aborted || stream.close());
    },
    cancel: () => left.abort(),
  });
  return new Response(lines, { headers: { "content-type": "application/x-ndjson" } });
}
