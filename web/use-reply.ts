import { useCallback, useEffect, useState } from "preact/hooks";
import { call } from "./server.js";

export interface Reply<Value> {
  /** The latest reply, which stays while a newer one is on its way. */
  value?: Value;
  error?: unknown;
  reload(): void;
}

/** What the server says at a path, asked again whenever the path changes. */
export function useReply<Value>(path: string): Reply<Value> {
  const [state, setState] = useState<Omit<Reply<Value>, "reload">>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    const stale = new AbortController();
    call<Value>("GET", path, undefined, stale.signal).then(
      (value) => stale.signal.aborted || setState({ value }),
      (error) => stale.signal.aborted || setState({ error }),
    );
    return () => stale.abort();
  }, [path, round]);
  return { ...state, reload: useCallback(() => setRound((last) => last + 1), []) };
}
