import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { LearnEvent, ListedQuestion } from "../../src/server/page/shapes.js";
import { counted } from "../../src/text/wording.js";
import { Failure, Notices } from "../notices.js";
import { Segments } from "../segments.js";
import { send } from "../server.js";

const EMBEDDERS = [
  ["english", "English"],
  ["multilingual", "Multilingual"],
] as const;

async function* eventsOf({ body }: Response): AsyncGenerator<LearnEvent> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = unread + lines[0];
    unread = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function LearnPanel({ question, maxError }: { question: ListedQuestion; maxError: number }): JSX.Element {
  const [{ event, error, busy }, setRun] = useState<{ event?: LearnEvent; error?: unknown; busy?: boolean }>({});
  const [embedder, setEmbedder] = useState("english");
  const leaving = useMemo(() => new AbortController(), []);
  useEffect(() => () => leaving.abort(), [leaving]);

  async function learn(): Promise<void> {
    setRun({ busy: true });
    try {
      const response = await send("POST", "api/learn", { question: question.id, maxError, embedder }, leaving.signal);
      for await (const event of eventsOf(response)) {
        if ("error" in event) throw new Error(event.error.message);
        setRun({ event, busy: "progress" in event });
        if ("learned" in event) return download(event.learned.name, event.learned.file);
      }
      throw new Error("the server stopped before it had learned\nTry again.");
    } catch (error) {
      setRun({ error });
    }
  }

  const progress = event && "progress" in event ? event.progress : undefined;
  const learned = event && "learned" in event ? event.learned : undefined;
  return (
    <section class="card learn">
      <h2>Learn from these labels</h2>
      <p class="quiet">
        Fits a small model to this question's {counted(question.labelled, "label")}. The file holds none of the texts,
        and works as <code>--model</code> everywhere.
      </p>
      <div class="toolbar">
        <button type="button" class="primary" disabled={busy} aria-busy={busy} onClick={learn}>
          Learn and download
        </button>
        <Segments label="Language of the texts" choices={EMBEDDERS} chosen={embedder} onChoose={setEmbedder} />
      </div>
      {progress && (
        <label class="quiet">
          {progress.stage} <progress value={progress.done} max={progress.total} />
        </label>
      )}
      <Failure error={error} />
      {learned && <Notices kind="warning" messages={learned.warnings} />}
      {learned && <Notices kind="note" messages={[`Downloaded ${learned.name}\n${learned.summary}`]} />}
    </section>
  );
}
