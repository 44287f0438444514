import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ListedQuestion } from "../src/server/page/shapes.js";
import { Empty, Failure } from "./notices.js";
import { linkTo } from "./place.js";
import { call } from "./server.js";

interface PickerProps {
  questions: readonly ListedQuestion[];
  chosen: number | undefined;
  /** Whether no question at all may be chosen. */
  optional?: boolean;
  onChoose(question: number | undefined): void;
}

export function QuestionPicker({ questions, chosen, optional, onChoose }: PickerProps): JSX.Element {
  return (
    <select
      class="picker"
      aria-label="Question"
      value={chosen ?? ""}
      onChange={(event) => onChoose(Number(event.currentTarget.value) || undefined)}
    >
      {optional && <option value="">All questions</option>}
      {questions.map(({ id, name, instructions }) => (
        <option key={id} value={id}>
          {`${name === "answer" ? "" : `${name}: `}${instructions}`.slice(0, 100)}
        </option>
      ))}
    </select>
  );
}

export function EmptyJournal({ recording, onTurnedOn }: { recording: boolean; onTurnedOn(): void }): JSX.Element {
  const [error, setError] = useState<unknown>();
  if (recording) {
    return (
      <Empty title="No decisions yet">
        <p>The journal is on. Each decision from your code, tools, batches and this server will appear here.</p>
        <a class="button primary" href={linkTo({ tab: "try" })}>
          Ask a question
        </a>
      </Empty>
    );
  }
  return (
    <Empty title="The journal is off">
      <p>
        Turn it on to keep each decision and its text on this machine, with secrets redacted. You can then label the
        answers and see how far to trust them.
      </p>
      <button
        type="button"
        class="primary"
        onClick={() => call("PATCH", "api/settings", { journal: true }).then(onTurnedOn, setError)}
      >
        Turn the journal on
      </button>
      <Failure error={error} />
    </Empty>
  );
}
