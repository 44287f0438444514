import type { IncomingMessage } from "node:http";
import { HttpError } from "./http-error.js";

/** Of all the bodies in the queue together, so that a queue of large requests is a short one. */
const MOST_BYTES = 64 * 1024 * 1024;

/** One request's place in the queue. */
interface Place {
  readonly incoming: IncomingMessage;
  bytes: number;
}

const SOON = { "retry-after": "1" };

const full = (): HttpError => new HttpError(429, "the server's queue is full\nTry again in a moment.", SOON);

/** The requests that are being read or answered. Past its bounds it turns new ones away at once. */
export class RequestQueue {
  readonly #places = new Set<Place>();
  readonly #longest: number;
  #bytes = 0;
  #onEmpty?: () => void;

  constructor(longest: number) {
    this.#longest = longest;
  }

  get length(): number {
    return this.#places.size;
  }

  get closed(): boolean {
    return this.#onEmpty !== undefined;
  }

  enter(incoming: IncomingMessage): Place {
    if (this.closed) throw new HttpError(503, "the server is shutting down\nTry again in a moment.", SOON);
    if (this.#places.size >= this.#longest) throw full();
    const place = { incoming, bytes: 0 };
    this.#places.add(place);
    return place;
  }

  /** Counts more bytes that a request holds. */
  grow(place: Place, bytes: number): void {
    if (this.#bytes + bytes > MOST_BYTES) throw full();
    this.#bytes += bytes;
    place.bytes += bytes;
  }

  leave(place: Place): void {
    this.#places.delete(place);
    this.#bytes -= place.bytes;
    if (this.#places.size === 0) this.#onEmpty?.();
  }

  /** Takes no more requests, and resolves when the last one has left. One that is still arriving gets `uploadMs`. */
  close(uploadMs: number): Promise<void> {
    setTimeout(() => {
      for (const { incoming } of this.#places) if (!incoming.complete) incoming.destroy();
    }, uploadMs).unref();
    return new Promise((resolve) => {
      this.#onEmpty = resolve;
      if (this.#places.size === 0) resolve();
    });
  }
}
