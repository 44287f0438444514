import { setMaxListeners } from "node:events";
import type { Socket } from "node:net";
import { HttpError } from "./http-error.js";

// 499 is what proxies log when the caller left first. Nobody receives it.
const HUNG_UP = new HttpError(499, "the caller hung up");

const signals = new WeakMap<Socket, AbortSignal>();

/** Aborts when the caller hangs up. A connection's requests share it, since on Node 20 making one is slow. */
export function hangUpSignal(socket: Socket): AbortSignal {
  const known = signals.get(socket);
  if (known) return known;
  const controller = new AbortController();
  // Pipelined requests all listen at once.
  setMaxListeners(0, controller.signal);
  if (socket.destroyed) controller.abort(HUNG_UP);
  else socket.once("close", () => controller.abort(HUNG_UP));
  signals.set(socket, controller.signal);
  return controller.signal;
}
