import { existsSync, statSync } from "node:fs";
import { ask } from "../core/ask.js";
import { messageOf } from "../core/errors.js";
import type { Source } from "../core/model.js";
import { predicate } from "../core/questions.js";
import { journalPath } from "../journal/database.js";
import { loadSqlite } from "../journal/sqlite.js";
import { type LocalStatus, localStatus } from "../models/local/index.js";
import { isSwitchedOff } from "../nudge/switch.js";
import { describeModel, type ModelDescription, type TargetDescription } from "../resolve/describe-model.js";
import { chooseModel } from "../resolve/model-choice.js";
import { modelOf } from "../resolve/resolve-model.js";
import { describeJudge, type JudgeDescription } from "../resolve/stop-judge.js";
import { listSettings } from "../settings/edit.js";
import { keysFile, settingsFile, textOf } from "../settings/files.js";
import { parseSettings } from "../settings/parse.js";
import { PRESETS } from "../settings/providers.js";
import { isLoopback } from "../settings/proxy.js";
import { readSettings } from "../settings/settings.js";

/** What is set up and what is wrong. The parts that depend on the settings are left out while those are broken. */
export interface Checkup<Host> {
  settings: { file: string; exists: boolean };
  model?: ModelDescription;
  /** Who answered a test question, and in how many milliseconds. */
  probes?: { model: string; ms: number; basis?: Source["basis"] }[];
  nudge?: JudgeDescription & { on: boolean };
  journal?: { on: boolean; file: string };
  local: LocalStatus;
  hosts: Host[];
  /** Worth knowing, but nothing fails because of it. */
  notes: string[];
  problems: string[];
}

const PROBE = { input: "The sky is blue.", questions: { probe: predicate("Is this about the sky?") } };

const isPlainRemote = (url: string): boolean => url.startsWith("http:") && !isLoopback(url);

const othersCanRead = (file: string): boolean =>
  process.platform !== "win32" && ((statSync(file, { throwIfNoEntry: false })?.mode ?? 0) & 0o077) !== 0;

function checkKeyFiles({ settings: { file }, notes, problems }: Checkup<unknown>): void {
  if (othersCanRead(keysFile())) problems.push(`other users can read ${keysFile()}\nRun chmod 600 on it.`);
  if (!parseSettings(textOf(file)).values.has("decisions.api_key")) return;
  const fix = "The next save moves it to a private file: run `sayso config set decisions.api_key`.";
  if (othersCanRead(file)) problems.push(`other users can read the key in ${file}\n${fix}`);
  else notes.push(`the key is written in ${file}\n${fix}`);
}

function* notesOn(models: readonly TargetDescription[]): Generator<string> {
  for (const { endpoint, keySource } of models) {
    if (endpoint && keySource && isPlainRemote(endpoint)) yield `the key goes to ${endpoint} unencrypted\nUse https.`;
  }
  if (chooseModel().by !== "default") return;
  for (const [provider, { keyVariables, model }] of Object.entries(PRESETS)) {
    const variable = keyVariables.find((name) => process.env[name]);
    if (!variable) continue;
    const setting = model ? `decisions.provider ${provider}` : `model ${provider}/MODEL`;
    yield `${variable} is set, but a key alone sends no text anywhere\nTo use it: sayso config set ${setting}`;
  }
}

/** Opens each model, which checks a learned file, and with `probe` asks each hosted one a question. */
async function tryModels(report: Checkup<unknown>, probe: boolean): Promise<void> {
  const { first, fallback } = chooseModel();
  for (const target of fallback ? [first, fallback] : [first]) {
    try {
      const model = await modelOf(target);
      if (!probe || target.kind !== "hosted") continue;
      const start = performance.now();
      const { sources } = await ask(model, PROBE);
      const answered = { model: model.id, ...sources.probe, ms: Math.round(performance.now() - start) };
      report.probes = [...(report.probes ?? []), answered];
    } catch (error) {
      report.problems.push(messageOf(error));
    }
  }
}

async function checkSettings(report: Checkup<unknown>, probe: boolean): Promise<void> {
  checkKeyFiles(report);
  report.problems.push(...listSettings().problems);
  report.journal = { on: readSettings().journal, file: journalPath() };
  report.nudge = { ...(await describeJudge()), on: !isSwitchedOff() };
  report.model = describeModel();
  const models = [report.model, ...(report.model.fallback ? [report.model.fallback] : [])];
  report.problems.push(...[...models, report.nudge].flatMap(({ problem }) => problem ?? []));
  report.notes.push(...notesOn(models));
  await tryModels(report, probe);
}

/** Without SQLite, a journal that is on records nothing. */
function checkSqlite({ journal, notes, problems }: Checkup<unknown>): void {
  try {
    loadSqlite();
  } catch (error) {
    (journal?.on ? problems : notes).push(messageOf(error));
  }
}

/** Looks at everything that sayso depends on. Nothing is downloaded, and nothing is sent unless `probe` is set. */
export async function checkup<Host extends { problems: string[] }>(
  hosts: Host[],
  { probe = false } = {},
): Promise<Checkup<Host>> {
  const file = settingsFile();
  const report: Checkup<Host> = {
    settings: { file, exists: existsSync(file) },
    local: localStatus(),
    hosts,
    notes: [],
    problems: [],
  };
  await checkSettings(report, probe).catch((error) => report.problems.push(messageOf(error)));
  checkSqlite(report);
  report.problems.push(...hosts.flatMap((host) => host.problems));
  return { ...report, problems: [...new Set(report.problems)] };
}
