import type { Command } from "commander";
import { type Checkup, checkup } from "../../api/doctor.js";
import { type HostState, hostStates } from "../../hosts/install/states.js";
import type { TargetDescription } from "../../resolve/describe-model.js";
import { columns, print, printJson } from "../render/output.js";

function* accessRows({ endpoint, wire, keySource, problem }: TargetDescription): Generator<string[]> {
  if (!endpoint) return;
  yield ["", `${endpoint} (${wire} wire)`];
  yield ["", keySource ? `key from ${keySource}` : problem ? "cannot be asked: see below" : "asked without a key"];
}

function hostState({ nudge, tools, scope, files, problems }: HostState): string {
  const parts = [nudge && "the nudge", tools && "the tools"].filter(Boolean).join(" and ");
  const state = parts
    ? `${parts}${scope === "project" ? " for this project" : ""}, in ${files.join(", ")}`
    : "not installed";
  return problems.length > 0 ? `${state}; see below` : state;
}

function* rows({ settings, model, probes, local, nudge, journal, hosts }: Checkup<HostState>): Generator<string[]> {
  yield ["Settings", `${settings.file}${settings.exists ? "" : " (none yet)"}`];
  if (model) yield* [["Model", `${model.id}, because ${model.why}`], ...accessRows(model)];
  if (model?.fallback) {
    const when = model.kind === "learned" ? "for answers that are not certified" : "when that fails";
    yield* [["Fallback", `${model.fallback.id}, ${when}`], ...accessRows(model.fallback)];
  }
  for (const { model: answeredBy, ms, basis } of probes ?? []) {
    const how = basis && { logprobs: ", with log probabilities", stated: ", with stated probabilities" }[basis];
    yield ["Probe", `${answeredBy} answered in ${ms} ms${how ?? ""}`];
  }
  yield ["Embedded", local.ready ? `ready in ${local.folder}` : `missing ${local.missing.join(", ")}`];
  if (!local.ready) yield ["", `\`sayso pull\`, or the first question that needs them, brings them to ${local.folder}`];
  if (journal) yield ["Journal", journal.on ? `on, in ${journal.file}` : "off"];
  if (nudge) yield ["Nudge", `${nudge.on ? "on" : "off"}. ${nudge.sentence}`];
  for (const host of hosts) yield [`  ${host.title}`, hostState(host)];
}

async function run({ probe, json }: { probe?: boolean; json?: boolean }): Promise<void> {
  const report = await checkup(hostStates(), { probe });
  const { notes, problems } = report;
  if (problems.length > 0) process.exitCode = 1;
  if (json) return printJson({ ok: problems.length === 0, ...report });
  const findings = [...notes.map((note) => `Note: ${note}`), ...problems.map((problem) => `Problem: ${problem}`)];
  if (problems.length === 0) findings.push("No problems found.");
  print(`${columns([...rows(report)])}\n\n${findings.map((finding) => finding.replaceAll("\n", "\n  ")).join("\n")}`);
}

export function define(command: Command): void {
  command
    .option("--probe", "ask each hosted model one short question, to test its key")
    .option("--json", "print the findings as JSON")
    .action(run);
}
