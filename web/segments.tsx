import type { JSX } from "preact";

interface Props<Value> {
  label: string;
  choices: readonly (readonly [value: Value, text: string])[];
  chosen: Value;
  onChoose(value: Value): void;
}

/** A row of buttons, one of which is pressed. */
export function Segments<Value>({ label, choices, chosen, onChoose }: Props<Value>): JSX.Element {
  return (
    <fieldset class="segments" aria-label={label}>
      {choices.map(([value, text]) => (
        <button key={text} type="button" aria-pressed={value === chosen} onClick={() => onChoose(value)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}
