import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { codeOf, InvalidRequestError, messageOf, SaysoError } from "../../core/errors.js";
import { packageFile } from "../../settings/folders.js";
import { guardOutput, warn } from "../render/output.js";

type Load = () => Promise<{ define(command: Command): void }>;

const COMMANDS: Record<string, [summary: string, load: Load]> = {
  ask: ["answer questions about one text", () => import("../commands/ask.js")],
  batch: ["answer questions about every row of a table", () => import("../commands/batch.js")],
  report: ["turn a batch's output into charts, and show what changed", () => import("../commands/report.js")],
  eval: ["measure accuracy and calibration, and certify a threshold", () => import("../commands/eval.js")],
  learn: ["fit a learned file from labelled rows", () => import("../commands/learn.js")],
  certify: ["renew a learned file's threshold from fresh labelled rows", () => import("../commands/certify.js")],
  install: ["add the nudge and the tools to a coding agent", () => import("../commands/install.js")],
  uninstall: ["take them out again", () => import("../commands/install.js")],
  hook: ["judge one stop; coding agents run this", () => import("../commands/hook.js")],
  nudge: ["switch the nudge on or off, or measure its judge", () => import("../commands/nudge.js")],
  mcp: ["serve the decision tools over stdio", () => import("../commands/mcp.js")],
  serve: ["serve both wire formats, MCP and the page over HTTP", () => import("../commands/serve.js")],
  worker: ["answer a batch's rows from Redis", () => import("../commands/worker.js")],
  pull: ["fetch the embedded model", () => import("../commands/pull.js")],
  config: ["list, get and set the settings", () => import("../commands/config.js")],
  doctor: ["show what is set up and what is wrong", () => import("../commands/doctor.js")],
  log: ["list, export and prune the journal", () => import("../commands/log.js")],
  label: ["label a file's rows on the page, or one answer of the journal", () => import("../commands/label.js")],
};

async function programFor(args: readonly string[]): Promise<Command> {
  const { version } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
  const program = new Command("sayso")
    .description("Typed questions about a text, answered with probabilities.")
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError("Add --help for the usage.")
    .exitOverride();
  const called = args[0] === "help" ? args[1] : args[0];
  for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
    const command = program.command(name).summary(summary).description(summary);
    // Only the command that runs is loaded, so none pays for another's libraries.
    if (name === called) (await load()).define(command);
  }
  return program;
}

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const expected = error instanceof SaysoError || codeOf(error) !== undefined;
  warn(!expected && error instanceof Error && error.stack ? error.stack : messageOf(error));
  return error instanceof InvalidRequestError ? 2 : 1;
}

export async function main(args: readonly string[]): Promise<void> {
  // A failed write comes as an event, and again from a command that waits for its output.
  const reported = new Set<unknown>();
  function fail(error: unknown): void {
    if (!reported.has(error)) process.exitCode = report(error) || process.exitCode;
    reported.add(error);
  }
  guardOutput();
  process.stdout.on("error", fail);
  await (await programFor(args)).parseAsync(args, { from: "user" }).catch(fail);
}
