// The model process: it does the jobs of `protocol.ts`, and ends when its parent does.
import { DecisionModelError, messageOf, SettingsError } from "../../../core/errors.js";
import { assignCaller } from "../engine/batcher.js";
import { type EmbeddedText, type FromProcess, type Job, type Jobs, STOP_SIGNALS, type ToProcess } from "../protocol.js";
import { EMBEDDED_TOKENS } from "../pull/pins.js";
import { inputTooLong, windowsOf } from "../windows.js";
import { answererIn, embedderIn } from "./engines.js";
import { startPulse } from "./pulse.js";

async function embed(request: Jobs["embed"]["request"], store: string, signal: AbortSignal): Promise<EmbeddedText[]> {
  const { encode, embedIds } = await embedderIn(store, request.embedder);
  signal.throwIfAborted();
  const encoded = request.texts.map((text) => ({ text, tokens: encode(text, request.tokens) }));
  if (!request.truncate && encoded.some(({ tokens }) => tokens.unread > 0)) throw inputTooLong(request.tokens);
  return Promise.all(
    encoded.map(async ({ text, tokens }) => {
      const windows = windowsOf(text, tokens, EMBEDDED_TOKENS).map(async ({ text, ids }) => ({
        text,
        vector: await embedIds(ids, signal),
      }));
      return { windows: await Promise.all(windows), cut: tokens.unread > 0 };
    }),
  );
}

async function perform({ kind, request }: Job, store: string, signal: AbortSignal): Promise<unknown> {
  return kind === "embed" ? embed(request, store, signal) : (await answererIn(store, request))(request, signal);
}

const running = new Map<number, AbortController>();

function send(message: FromProcess): void {
  process.send?.(message, undefined, undefined, () => {});
}

process.on("message", async (message: ToProcess) => {
  if ("cancel" in message) return running.get(message.cancel)?.abort();
  const { id, caller, job, store } = message;
  const controller = new AbortController();
  running.set(id, controller);
  assignCaller(controller.signal, caller);
  try {
    send({ id, reply: await perform(job, store, controller.signal) });
  } catch (error) {
    // Its other rows may still be waiting.
    controller.abort();
    const { kind = "server", truncatable } = error instanceof DecisionModelError ? error : {};
    const message = messageOf(error);
    send({ id, failure: { kind: error instanceof SettingsError ? "settings" : kind, message, truncatable } });
  } finally {
    running.delete(id);
  }
});
process.on("disconnect", () => process.exit());
// The parent may have died while this file was loading.
if (!process.connected) process.exit();
for (const signal of STOP_SIGNALS) process.on(signal, () => {});
startPulse();
