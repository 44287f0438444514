import type { JSX } from "preact";
import { Segments } from "../segments.js";
import type { DraftQuestion } from "./draft.js";

const TYPES = [
  ["predicate", "Yes/no"],
  ["choice", "Choice"],
  ["score", "Score"],
  ["tags", "Tags"],
] as const;

const LISTS = {
  choice: { field: "options", label: "Options, one a line, as name: description" },
  score: { field: "levels", label: "Levels, one a line, lowest first" },
  tags: { field: "options", label: "Tags, one a line, as name: description" },
} as const;

interface Props {
  question: DraftQuestion;
  onChange(change: Partial<DraftQuestion>): void;
  onRemove(): void;
}

export function QuestionEditor({ question, onChange, onRemove }: Props): JSX.Element {
  const list = question.type === "predicate" ? undefined : LISTS[question.type];
  return (
    <fieldset class="question" aria-label={`Question ${question.name}`}>
      <div class="row">
        <input
          class="name"
          aria-label="Name"
          placeholder="name"
          spellcheck={false}
          value={question.name}
          onInput={(event) => onChange({ name: event.currentTarget.value })}
        />
        <Segments label="Type" choices={TYPES} chosen={question.type} onChoose={(type) => onChange({ type })} />
        <button type="button" class="plain" aria-label="Remove" onClick={onRemove}>
          ×
        </button>
      </div>
      <input
        aria-label="Instructions"
        placeholder="What should be decided?"
        dir="auto"
        value={question.instructions}
        onInput={(event) => onChange({ instructions: event.currentTarget.value })}
      />
      {list && (
        <textarea
          aria-label={list.label}
          placeholder={list.label}
          rows={3}
          value={question[list.field]}
          onInput={(event) => onChange({ [list.field]: event.currentTarget.value })}
        />
      )}
    </fieldset>
  );
}
