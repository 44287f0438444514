import type { ComponentChildren, JSX } from "preact";
import { messageOf } from "../src/core/errors.js";
import { LockedError } from "./server.js";

/** Messages of sayso's: the first line of each says what happened, and the rest what to do. */
export function Notices({ kind, messages }: { kind: "error" | "warning" | "note"; messages: string[] }): JSX.Element {
  const notices = messages.map((message) => {
    const [first, ...rest] = message.split("\n");
    return (
      <div key={message} class={`notice ${kind}`} role={kind === "error" ? "alert" : "status"}>
        <p>{first}</p>
        {rest.length > 0 && <p>{rest.join("\n")}</p>}
      </div>
    );
  });
  return <>{notices}</>;
}

/** Stands where content would be, and says how to get some. */
export function Empty({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section class="empty">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Failure({ error }: { error: unknown }): JSX.Element | null {
  if (error === undefined) return null;
  if (!(error instanceof LockedError)) return <Notices kind="error" messages={[messageOf(error)]} />;
  return (
    <Empty title="This needs the server's token">
      <p>
        Open the link that sayso printed when it started. It holds <code>#token=…</code>
      </p>
    </Empty>
  );
}
