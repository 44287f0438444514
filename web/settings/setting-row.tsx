import type { JSX } from "preact";
import type { ListedSetting } from "../../src/settings/edit.js";

/** What has been typed or ticked. Null takes a secret out, since an empty field leaves one as it is. */
export type Edit = string | boolean | null;

interface Props {
  setting: ListedSetting;
  edit: Edit | undefined;
  onEdit(edit: Edit | undefined): void;
}

function Secret({ setting: { name, isSet, origin }, edit, onEdit }: Props): JSX.Element {
  const stored = isSet ? `A key is stored for ${origin}` : "No key is stored";
  const placeholder = edit === null ? `Saving removes the key for ${origin}` : stored;
  return (
    <div class="row">
      <input
        id={name}
        type="password"
        autocomplete="new-password"
        placeholder={placeholder}
        value={String(edit ?? "")}
        onInput={(event) => onEdit(event.currentTarget.value || undefined)}
      />
      {isSet && edit === undefined && (
        <button type="button" onClick={() => onEdit(null)}>
          Remove
        </button>
      )}
    </div>
  );
}

function Control({ setting, edit, onEdit }: Props): JSX.Element {
  const { name, type, value, choices, range } = setting;
  if (setting.secret) return <Secret setting={setting} edit={edit} onEdit={onEdit} />;
  if (type === "boolean") {
    return (
      <input
        id={name}
        type="checkbox"
        checked={Boolean(edit ?? value ?? setting.default)}
        onChange={(event) => onEdit(event.currentTarget.checked)}
      />
    );
  }
  const text = String(edit ?? value ?? "");
  if (choices) {
    return (
      <select id={name} value={text} onChange={(event) => onEdit(event.currentTarget.value)}>
        {[...new Set(["", ...choices, text])].map((choice) => (
          <option key={choice} value={choice}>
            {choice || "Not set"}
          </option>
        ))}
      </select>
    );
  }
  const shared = {
    id: name,
    value: text,
    placeholder: String(setting.default ?? "Not set"),
    onInput: (event: { currentTarget: HTMLInputElement }) => onEdit(event.currentTarget.value),
  };
  if (range) return <input {...shared} type="number" min={range.min} max={range.max} step={range.whole ? 1 : "any"} />;
  return <input {...shared} spellcheck={false} autocomplete="off" />;
}

export function SettingRow(props: Props): JSX.Element {
  const { name, description, type } = props.setting;
  return (
    <div class={`setting ${type}`}>
      <label for={name}>
        <code>{name}</code>
        <span class="quiet">{description}</span>
      </label>
      <Control {...props} />
    </div>
  );
}
