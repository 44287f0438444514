import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { SettingsView } from "../../src/server/page/shapes.js";
import type { SettingChanges } from "../../src/settings/draft.js";
import type { ListedSetting } from "../../src/settings/edit.js";
import { Failure, Notices } from "../notices.js";
import { call, withQuery } from "../server.js";
import { useReply } from "../use-reply.js";
import { type Edit, SettingRow } from "./setting-row.js";

type Edits = Record<string, Edit | undefined>;

const SECTIONS = [
  ["", "General"],
  ["decisions", "Hosted model"],
  ["nudge", "Nudge"],
] as const;

const sectionOf = (name: string): string => name.slice(0, Math.max(0, name.indexOf(".")));

/** Only what differs from the file, so that saving never touches a field that was left alone. */
function changesOf(settings: readonly ListedSetting[], edits: Edits): SettingChanges {
  const changes = settings.flatMap(({ name, type, value, secret }) => {
    const edit = edits[name];
    if (edit === undefined) return [];
    const text = typeof edit === "string" ? edit.trim() || null : edit;
    const wanted = type === "number" && text !== null ? Number(text) : text;
    return secret || wanted !== (value ?? null) ? [[name, wanted]] : [];
  });
  return Object.fromEntries(changes);
}

export function SettingsTab(): JSX.Element {
  const first = useReply<SettingsView>("api/settings");
  const [{ saved, error }, setSaving] = useState<{ saved?: SettingsView; error?: unknown }>({});
  const [edits, setEdits] = useState<Edits>({});
  const view = saved ?? first.value;
  if (!view) return <Failure error={first.error} />;
  const { file, settings, problems, notes = [] } = view;
  const changes = changesOf(settings, edits);
  const changed = Object.keys(changes).length > 0;

  async function save(event: Event): Promise<void> {
    event.preventDefault();
    try {
      // The file may name another provider by now, whose key Remove must not touch.
      const path = withQuery("api/settings", { key_shown: settings.find(({ secret }) => secret)?.origin });
      setSaving({ saved: await call("PATCH", path, changes) });
      setEdits({});
    } catch (error) {
      setSaving({ saved, error });
    }
  }

  return (
    <form class="stack settings" onSubmit={save}>
      <p class="quiet">
        These are the fields of <code>{file}</code>. Saving keeps its comments. An empty field has its default.
      </p>
      {SECTIONS.map(([section, title]) => (
        <section class="card" key={section}>
          <h2>{title}</h2>
          {settings
            .filter(({ name }) => sectionOf(name) === section)
            .map((setting) => (
              <SettingRow
                key={setting.name}
                setting={setting}
                edit={edits[setting.name]}
                onEdit={(edit) => setEdits((last) => ({ ...last, [setting.name]: edit }))}
              />
            ))}
        </section>
      ))}
      <footer class="stack">
        <Notices kind="warning" messages={problems} />
        {!changed && <Notices kind="note" messages={notes.filter((note) => !problems.includes(note))} />}
        <Failure error={error} />
        <div class="toolbar">
          <button type="submit" class="primary" disabled={!changed}>
            Save
          </button>
          <span class="quiet" role="status">
            {changed ? "Not saved yet" : saved && "Saved"}
          </span>
        </div>
      </footer>
    </form>
  );
}
