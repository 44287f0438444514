import { localStatus } from "../../models/local/index.js";
import { isSwitchedOff } from "../../nudge/switch.js";
import { describeModel } from "../../resolve/describe-model.js";
import { chooseModel } from "../../resolve/model-choice.js";
import { describeJudge, type JudgeDescription } from "../../resolve/stop-judge.js";
import { apply, type FileChange } from "./apply.js";
import { checkLasting, type Launcher, thisLauncher } from "./launcher.js";
import { registrationOf } from "./registrations.js";
import { addedAsPackage, hostStates } from "./states.js";

interface InstallOptions {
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

/** Registers the nudge and the tools with a host. */
export async function install(
  name: string,
  { project, launcher = thisLauncher() }: InstallOptions = {},
): Promise<InstallReport & { judge: JudgeDescription; needsPull: boolean }> {
  const { name: host, title, ownModel, compiled, patches, notes } = registrationOf(name);
  checkLasting(launcher);
  const [judge, model] = [await describeJudge({ defaultModel: ownModel }), describeModel()];
  const embedded = model.kind === "local" && (ownModel === undefined || chooseModel().by !== "default");
  const needs = [
    judge.model === "local" && !compiled && "the judge's second opinion on a stop",
    embedded && "the tools",
  ].filter((need) => need && !localStatus().ready);
  const advice = [
    ...notes({ project, keySources: `${judge.keySource} ${model.keySource}` }),
    ...new Set([judge.problem, model.problem].map((text) => text?.replace("\n", ". "))),
    isSwitchedOff() && "Nudging is switched off: sayso nudge on",
    needs.length > 0 && `The embedded model is needed for ${needs.join(" and for ")}. Fetch it with: sayso pull`,
    project && "These files hold this machine's paths, so keep sayso's entries out of your commits.",
  ];
  const files = apply("add", patches({ ...launcher, project }), project);
  return {
    host,
    title,
    files,
    judge,
    needsPull: needs.length > 0,
    notes: advice.filter((note) => typeof note === "string"),
  };
}

/** Takes out what `install` put in. It works when the settings are broken, and after sayso has moved. */
export function uninstall(name: string, { project, launcher = thisLauncher() }: InstallOptions = {}): InstallReport {
  const registration = registrationOf(name);
  const { name: host, title, patches } = registration;
  const installation = { ...launcher, project };
  const files = apply("remove", patches(installation), project);
  const listed = addedAsPackage(registration, installation);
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
