import type { ComponentChildren, JSX } from "preact";
import { messageOf } from "../src/core/errors.js";
import { LockedError } from "./server.js";

/** A message of sayso's: its first line says what happened, and the rest what to do. */
export function Notice({ kind, message }: { kind: "error" | "warning" | "note"; message: string }): JSX.Element {
  const [first, ...rest] = message.split("\n");
  return (
    <div class={`notice ${kind}`} role={kind === "error" ? "alert" : "status"}>
      <p>{first}</p>
      {rest.length > 0 && <p>{rest.join("\n")}</p>}
    </div>
  );
}

export function Notices({
  kind,
  messages,
}: {
  kind: "error" | "warning" | "note";
  messages: readonly string[];
}): JSX.Element {
  return (
    <>
      {messages.map((message) => (
        <Notice key={message} kind={kind} message={message} />
      ))}
    </>
  );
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

export function Failure({ error }: { error: unknown }): JSX.Element {
  if (!(error instanceof LockedError)) return <Notice kind="error" message={messageOf(error)} />;
  return (
    <Empty title="This needs the server's token">
      <p>
        Open the link that <code>sayso serve</code> printed when it started. It ends in <code>#token=…</code>
      </p>
    </Empty>
  );
}
