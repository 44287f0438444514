import type { Redis } from "ioredis";
import { HEARTBEAT_MS, KEYS, type Message } from "./protocol.js";

export interface Inbox {
  /** Hands over what is there, or with `wait`, what comes within a heartbeat. Gives how many messages there were. */
  read(handle: (messages: Message[]) => Promise<void>, wait: boolean): Promise<number>;
  close(): void;
}

/** The stream on which workers answer a batch. A message is deleted only once it has been handled. */
export function openInbox(client: Redis, batch: string): Inbox {
  const key = KEYS.inbox(batch);
  // A blocking read takes up a whole connection. The main one reports outages.
  const reader = client.duplicate().on("error", () => {});
  let isOpen = true;
  return {
    async read(handle, wait) {
      // Always from the start: a restarted Redis may have brought deleted entries back, or count ids afresh.
      const streams = await reader.xread("COUNT", 1000, "BLOCK", wait ? HEARTBEAT_MS : 1, "STREAMS", key, "0");
      const entries = streams?.[0]?.[1] ?? [];
      if (entries.length === 0 || !isOpen) return 0;
      await handle(entries.map(([, [, json = ""]]) => JSON.parse(json)));
      await reader.xdel(key, ...entries.map(([id]) => id));
      return entries.length;
    },
    close() {
      isOpen = false;
      reader.disconnect();
    },
  };
}
