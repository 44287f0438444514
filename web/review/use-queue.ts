import { useEffect, useState } from "preact/hooks";
import type { Changed } from "../../src/journal/changes.js";
import type { Place } from "../place.js";
import { call, withQuery } from "../server.js";
import { type Journal, ReviewQueue } from "./queue.js";

/** A new visit waits for this, so that it can be given the rows of the last. */
let left: Promise<unknown> = Promise.resolve();

/** The queue of a place. Its rows are kept from other people until the place or the page is left. */
export function useQueue({ question, order = "unsure" }: Place, onStored: () => void): ReviewQueue | undefined {
  const [, setRound] = useState(0);
  const [queue, setQueue] = useState<ReviewQueue>();
  useEffect(() => {
    const visit = crypto.getRandomValues(new BigUint64Array(1)).join();
    const path = withQuery("api/review", { visit, order, question });
    const arrived = left;
    const journal: Journal = {
      fetch: () => arrived.then(() => call("GET", path)),
      async store(change) {
        const result = await call<Changed>("PUT", "api/label", change);
        onStored();
        return result;
      },
    };
    const own = new ReviewQueue(journal, () => setRound((last) => last + 1));
    setQueue(own);
    const leave = (): Promise<unknown> => call("DELETE", path).catch(() => {});
    // A page that the browser keeps for its back button goes on where it was.
    const hide = ({ persisted }: PageTransitionEvent): unknown => persisted || leave();
    addEventListener("pagehide", hide);
    return () => {
      removeEventListener("pagehide", hide);
      left = own.stored.then(leave);
    };
  }, [question, order, onStored]);
  return queue;
}
