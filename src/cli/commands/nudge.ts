import { basename } from "node:path";
import { type Command, Option } from "commander";
import type { EvaluateStopsOptions } from "../../api/evaluate-stops.js";
import { SaysoError } from "../../core/errors.js";
import { loggedStops } from "../../nudge/log.js";
import { isSwitchedOff, switchOff, switchOn } from "../../nudge/switch.js";
import { describeJudge } from "../../resolve/stop-judge.js";
import { readSettings } from "../../settings/settings.js";
import { TABLE_FORMATS } from "../../tables/table.js";
import { progressBar } from "../../text/progress-bar.js";
import { share, wholeNumber } from "../flags/values.js";
import { nudgeLog } from "../render/nudge-log.js";
import { print, printJson, warn } from "../render/output.js";
import { stopTable } from "../render/stop-table.js";

interface Flags {
  json?: boolean;
}

function turn(on: boolean, { json }: Flags): void {
  if (on) switchOn();
  else switchOff();
  if (json) printJson({ on });
  else print(`The nudge is ${on ? "on" : "off"}, in running sessions too.`);
}

async function status({ json }: Flags): Promise<void> {
  const on = !isSwitchedOff();
  const { model, threshold, max_per_turn: maxPerTurn, shadow, verbose } = readSettings().nudge;
  const { sentence, ...judge } = await describeJudge();
  if (judge.problem) warn(judge.problem);
  if (json) return printJson({ on, ...judge, threshold, maxPerTurn, shadow, verbose });
  const state = shadow ? "on, in shadow mode: it reports and never nudges" : "on";
  print(`The nudge is ${on ? state : "off. `sayso nudge on` switches it on"}.`);
  print(`${sentence}\nIt nudges from a probability of ${threshold}, at most ${maxPerTurn} times a turn.`);
  if (model === undefined) print("The Command Code mod alone asks Jev at Command Code, until nudge.model is set.");
}

function log({ json, limit }: Flags & { limit: number }): void {
  const stops = loggedStops().slice(-limit);
  if (json) printJson(stops);
  else
    print(
      stops.length > 0
        ? nudgeLog(stops)
        : "No stops yet. They show here once you work with an agent that has the nudge (see `sayso install`).",
    );
}

async function evaluate(files: string[], flags: Flags & EvaluateStopsOptions): Promise<void> {
  const { evaluateStops } = await import("../../api/evaluate-stops.js");
  const bar = progressBar("nudge eval", 0, "stops");
  const result = await evaluateStops(files, { ...flags, onProgress: bar.update }).finally(bar.stop);
  for (const warning of result.warnings) warn(warning);
  if (flags.json) printJson(result);
  else {
    const each = result.files.map((report) => [basename(report.file), report] as const);
    print(`${result.model} at threshold ${result.threshold}, on ${result.stops} stops\n`);
    print(stopTable(each.length > 1 ? [["all", result], ...each] : each));
  }
  if (result.failed > 0) {
    throw new SaysoError(`the judge failed on ${result.failed} of ${result.stops} stops, which the figures leave out`);
  }
}

export function define(command: Command): void {
  const subcommand = (name: string, description: string): Command =>
    command
      .command(name, { isDefault: name === "status" })
      .description(description)
      .option("--json", "print JSON");
  subcommand("status", "say whether it is on, and where stops are sent").action(status);
  subcommand("on", "nudge again, in every session").action((flags) => turn(true, flags));
  subcommand("off", "stop nudging, in every session").action((flags) => turn(false, flags));
  subcommand("log", "show the recent stops, with their verdicts and reasons")
    .option("--limit <n>", "how many", wholeNumber(1), 20)
    .action(log);
  subcommand("eval", "measure a judge on labelled stops")
    .argument("<file...>", "tables with the columns request, reply and label (unfinished, waiting or done)")
    .option("--model <spec>", "the judge; local is the built-in stop judge (default: the nudge's own)")
    .option("--threshold <p>", "the probability from which a stop is nudged (default: the setting)", share)
    .option("--limit <n>", "only the first stops of each file", wholeNumber(1))
    .option(
      "--concurrency <n>",
      "calls in flight (default: 256 on this machine's models, else 16)",
      wholeNumber(1, 4096),
    )
    .option("--encoding <name>", "the files' encoding, such as windows-1252 (default: utf-8)")
    .addOption(new Option("--format <name>", "the files' format, where the name does not say").choices(TABLE_FORMATS))
    .option("--sheet <name>", "the sheet of a workbook")
    .action(evaluate);
}
