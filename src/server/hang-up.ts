import { setMaxListeners } from "node:events";
import type { Socket } from "node:net";
import { HttpError } from "./http-error.js";

// 499 is what proxies log when the caller left first. Nobody receives it.
const HUNG_UP = new HttpError(499, "the caller hung up");

const signals = new WeakMap<Socket, AbortSignal>();

/**
 * Aborts when the connection closes. Its requests share the signal: making one is slow, and a request's own misses those
 * that are pipelined behind another.
 */
export function hangUpOf(socket: Socket): AbortSignal {
  const known = signals.get(socket);
  if (known) return known;
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  socket.once("close", () => controller.abort(HUNG_UP));
  signals.set(socket, controller.signal);
  return controller.signal;
}
