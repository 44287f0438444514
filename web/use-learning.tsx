import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { LearnEvent } from "../src/server/page/shapes.js";
import { Failure, Notices } from "./notices.js";
import { send } from "./server.js";

type Learned = Extract<LearnEvent, { learned: unknown }>["learned"];

interface Run {
  event?: LearnEvent;
  error?: unknown;
  busy?: boolean;
}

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

/** Has the server learn a file, which is called off when the component goes. */
export function useLearning(path: string): [Run, (request?: object) => Promise<Learned | undefined>] {
  const [run, setRun] = useState<Run>({});
  const leaving = useMemo(() => new AbortController(), []);
  useEffect(() => () => leaving.abort(), [leaving]);

  async function learn(request?: object): Promise<Learned | undefined> {
    setRun({ busy: true });
    try {
      for await (const event of eventsOf(await send("POST", path, request, leaving.signal))) {
        if ("error" in event) throw new Error(event.error.message);
        setRun({ event, busy: "progress" in event });
        if ("learned" in event) return event.learned;
      }
      throw new Error("the server stopped before it had learned\nTry again.");
    } catch (error) {
      setRun({ error });
    }
  }
  return [run, learn];
}

/** How far learning is, or what came of it. `done` says what became of the file. */
export function LearningStatus({ run: { event, error }, done }: { run: Run; done: string }): JSX.Element {
  const progress = event && "progress" in event ? event.progress : undefined;
  const learned = event && "learned" in event ? event.learned : undefined;
  return (
    <>
      {progress && (
        <label class="quiet">
          {progress.stage} <progress value={progress.done} max={progress.total} />
        </label>
      )}
      <Failure error={error} />
      {learned && <Notices kind="warning" messages={learned.warnings} />}
      {learned && <Notices kind="note" messages={[`${done} ${learned.name}\n${learned.summary}`]} />}
    </>
  );
}
