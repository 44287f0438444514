import { localStatus } from "../../models/local/index.js";
import { isSwitchedOff } from "../../nudge/switch.js";
import { describeModel } from "../../resolve/describe-model.js";
import { describeJudge, type JudgeDescription } from "../../resolve/stop-judge.js";
import { apply, type FileChange } from "./apply.js";
import { checkLasting, type Launcher, thisLauncher } from "./launcher.js";
import { registrationOf } from "./registrations.js";
import { addedAsPackage, hostStates } from "./states.js";

export interface InstallOptions {
  /** A project's folder. By default the user's own files are edited. */
  project?: string;
  launcher?: Launcher;
}

export interface InstallReport {
  host: string;
  title: string;
  files: FileChange[];
  /** What the user must still do, or should know. */
  notes: string[];
}

const OPENAI_KEY_WITHHELD =
  "Copilot CLI keeps OPENAI_API_KEY from hooks and MCP servers. Give sayso a key of its own: sayso config set decisions.api_key";

/** What stands between the user and working tools, and a working judge. */
function modelNotes(host: string, judge: JudgeDescription): string[] {
  const { kind, why, problem, keySource } = describeModel();
  // The mod has a model of its own.
  const embedded = kind === "local" && !(host === "command-code" && why === "no other model is named");
  const problems = new Set([judge.problem, problem].map((text) => text?.replace("\n", ". ")));
  return [
    ...problems,
    isSwitchedOff() && "Nudging is switched off: sayso nudge on",
    host === "copilot-cli" && keySource?.includes("OPENAI_API_KEY") && OPENAI_KEY_WITHHELD,
    embedded && !localStatus().ready && "The tools need the embedded model. Fetch it now, with: sayso pull",
  ].filter((note) => typeof note === "string");
}

/** Registers the nudge and the tools with a host. */
export async function install(
  name: string,
  { project, launcher = thisLauncher() }: InstallOptions = {},
): Promise<InstallReport & { judge: JudgeDescription }> {
  const { name: host, title, entries, notes } = registrationOf(name);
  checkLasting(launcher);
  const target = { ...launcher, project };
  const judge = await describeJudge(host === "command-code" ? { defaultModel: "commandcode/typesafe/jev" } : {});
  const advice = [...notes(target), ...modelNotes(host, judge)];
  if (project) advice.push("These files hold this machine's paths, so keep sayso's entries out of your commits.");
  return { host, title, files: apply("add", entries(target), project), judge, notes: advice };
}

/** Takes out what `install` put in. It works when the settings are broken, and after sayso has moved. */
export function uninstall(name: string, { project, launcher = thisLauncher() }: InstallOptions = {}): InstallReport {
  const registration = registrationOf(name);
  const { name: host, title, entries } = registration;
  const target = { ...launcher, project };
  const files = apply("remove", entries(target), project);
  const listed = addedAsPackage(registration, target);
  const elsewhere = hostStates(project).find(
    (state) => state.host === host && state.scope === (project ? "user" : "project") && (state.nudge || state.tools),
  );
  const notes = [
    listed && `${title} still loads sayso as a package, from ${listed}. Remove it with ${title}'s own command.`,
    elsewhere &&
      `It is still installed for ${project ? "you" : "this project"}: sayso uninstall ${host}${project ? "" : " --project"}`,
  ];
  return { host, title, files, notes: notes.filter((note) => typeof note === "string") };
}
