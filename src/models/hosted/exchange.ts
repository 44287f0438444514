/** One POST. */
export interface Outgoing {
  url: string;
  headers: Record<string, string>;
  body: string;
}

/** What is known of an exchange so far. A transport fills it in as it goes, so that a failure can be judged. */
export interface Progress {
  /** False only while it is known that nothing has left. */
  mayHaveSent: boolean;
  status?: number;
  header?(name: string): string | undefined;
  /** Takes the next piece of the body, and says whether to go on reading. */
  take(chunk: Uint8Array): boolean;
}

/** A request under way. `done` settles when the body has been read, or `take` has had enough of it. */
export interface Exchange {
  done: Promise<void>;
  cancel(): void;
}

/** Sends a request once, and follows no redirect. */
export type Transport = (outgoing: Outgoing, progress: Progress) => Exchange;
