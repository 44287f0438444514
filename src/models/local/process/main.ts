// The model process: it does the jobs of `protocol.ts`, and ends when its parent does.
import { DecisionModelError, messageOf } from "../../../core/errors.js";
import type { Reader } from "../engine/reader.js";
import { distributionOf } from "../entailment/distribution.js";
import { evidenceFrom, type Gather } from "../entailment/evidence.js";
import type { FromProcess, Job, ToProcess } from "../protocol.js";
import { embedderIn, readerIn } from "./engines.js";

const gatherers = new Map<Reader, Gather>();

async function perform(job: Job, store: string, signal: AbortSignal): Promise<unknown> {
  if (job.kind === "embed") {
    const embed = await embedderIn(store, job.request.embedder);
    const cut: number[] = [];
    const vectors = job.request.texts.map((text, index) => embed(text, signal, () => cut.push(index)));
    return { vectors: await Promise.all(vectors), cut };
  }
  const reader = await readerIn(store, job.request.reader, job.request.precision);
  const gather = gatherers.get(reader) ?? evidenceFrom(reader, () => embedderIn(store, "english"));
  gatherers.set(reader, gather);
  const { questions, tokens, warnings } = await gather(job.request, signal);
  return { distributions: questions.map((evidence) => distributionOf(evidence)), tokens, warnings };
}

const running = new Map<number, AbortController>();

function send(message: FromProcess): void {
  process.send?.(message, undefined, undefined, () => {});
}

process.on("message", async (message: ToProcess) => {
  if ("cancel" in message) return running.get(message.cancel)?.abort();
  const { id, job, store } = message;
  const controller = new AbortController();
  running.set(id, controller);
  try {
    send({ id, reply: await perform(job, store, controller.signal) });
  } catch (error) {
    send({
      id,
      failure: { kind: error instanceof DecisionModelError ? error.kind : "server", message: messageOf(error) },
    });
  } finally {
    running.delete(id);
  }
});
process.on("disconnect", () => process.exit());
// The parent may have died while this file was loading.
if (!process.connected) process.exit();
// Ctrl-C reaches the whole process group, and the parent may want to finish what is in flight.
process.on("SIGINT", () => {});
