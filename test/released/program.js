// A program written from the manual of release 0.1.0, on which it runs. Change it only by a step of the changelog.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { HumanMessage } from "@langchain/core/messages";
import { Annotation, END, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { experimental_decide } from "ai";
import {
  cascade,
  choice,
  choose,
  DecisionModelError,
  decide,
  FileError,
  hostedModel,
  InvalidRequestError,
  label,
  predicate,
  probabilityOf,
  RefusalError,
  rate,
  SaysoError,
  SettingsError,
  score,
  withFallback,
  withRetry,
} from "sayso";
import { decisionModel } from "sayso/ai-sdk";
import { SaysoDecisionModel } from "sayso/langchain";
import { decisionEdge, decisionNode, EdgeConditionError, GraphValidationError } from "sayso/langgraph";
import { learn } from "sayso/learn";
import { judgeStop, NUDGE_TEXT } from "sayso/nudge";
import { scriptedModel, startFakeEndpoint } from "sayso/testing";

const inPackage = (path) => fileURLToPath(new URL(path, import.meta.resolve("sayso/package.json")));
const cli = inPackage(JSON.parse(readFileSync(inPackage("package.json"), "utf8")).bin.sayso);
const home = mkdtempSync(join(tmpdir(), "sayso-program-"));
process.on("exit", () => rmSync(home, { recursive: true, force: true }));
process.chdir(home);
Object.assign(process.env, { HOME: home, USERPROFILE: home, SAYSO_HOME: join(home, "sayso"), BOX_KEY: "made-up" });
delete process.env.CLAUDE_CONFIG_DIR;

const read = (file) => readFileSync(file, "utf8");
const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const rowsOf = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const argsOf = (line) => line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));

/** A later release may add members to a result, so only the expected ones are compared. */
function has(actual, expected, path = "result") {
  if (expected instanceof RegExp) return assert.match(actual, expected);
  if (typeof expected === "number") return assert.ok(Math.abs(actual - expected) < 1e-6, `${path} is ${actual}`);
  if (typeof expected !== "object" || !expected) return assert.equal(actual, expected, `${path} is ${actual}`);
  if (Array.isArray(expected)) assert.equal(actual?.length, expected.length, `${path} has ${actual?.length} items`);
  for (const [name, value] of Object.entries(expected)) has(actual?.[name], value, `${path}.${name}`);
}

async function sayso(line, { input = "", exit = 0 } = {}) {
  const { code, stdout, stderr } = await new Promise((resolve) => {
    const ended = (error, stdout, stderr) => resolve({ code: error ? error.code : 0, stdout, stderr });
    execFile(process.execPath, [cli, ...argsOf(line)], ended)
      .stdin.on("error", () => {})
      .end(input);
  });
  assert.equal(code, exit, `sayso ${line} exited with ${code}\n${stderr}`);
  return stdout;
}
const json = async (line, options) => JSON.parse(await sayso(`${line} --json`, options));

/** A command that stays, and prints one JSON value a line. */
function start(line) {
  const child = spawn(process.execPath, [cli, ...argsOf(line)], { stdio: ["pipe", "pipe", "inherit"] });
  process.on("exit", () => child.kill());
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return { child, next: async () => JSON.parse((await lines.next()).value) };
}

const input = "I was charged twice.";
const teams = { refund: "Wants money back", other: null };
const levels = ["calm", "annoyed", "furious"];
const urgent = predicate("Is it urgent?");
const questions = { urgent, team: choice("Which team?", teams), mood: score("How upset?", levels) };
const BY_TYPE = { predicate: 0.9, choice: { refund: 0.8 }, score: [0.1, 0.7, 0.2] };
const script = (request) =>
  Object.fromEntries(Object.entries(request.questions).map(([name, { type }]) => [name, BY_TYPE[type]]));
const answers = {
  urgent: { type: "predicate", probability: 0.9, confidence: 0.8 },
  team: { type: "choice", choice: "refund", probabilities: { refund: 0.8, other: 0.2 }, confidence: 0.6 },
  mood: { type: "score", score: 1.1, probabilities: [0.1, 0.7, 0.2], confidence: 0.55 },
};
const model = scriptedModel(script);
const down = scriptedModel(new DecisionModelError("Down.", { kind: "server" }), { id: "down", record: false });
const fake = await startFakeEndpoint({ script, port: 0, apiKey: "made-up", latencyMs: 1 });
writeFileSync("questions.json", JSON.stringify(questions));
writeFileSync("urgent.json", JSON.stringify(urgent));

// Asking.
has(await decide({ input: { body: input }, questions, model, signal: new AbortController().signal, origin: "shop" }), {
  id: /./,
  answers,
  sources: { team: { model: "scripted" } },
  usage: { inputTokens: 0, outputTokens: 0 },
  warnings: [],
});
has(model.calls, [{ input: { body: input } }]);
has(await choose(input, "Which team?", teams, { model, catchAll: "other" }), answers.team);
has(await rate(input, "How upset?", levels, { model }), answers.mood);
has(await probabilityOf(input, "Is it urgent?", { model }), 0.9);
const own = { id: "own", decide: async () => ({ answers: { urgent: { type: "predicate", probability: 0.95 } } }) };
has(await decide({ input, questions: { urgent }, model: down, fallback: own }), {
  answers: { urgent: { confidence: 0.9 } },
});
const refusing = scriptedModel({ team: { type: "refusal" }, mood: 1, "*": true });
for (const [call, type, members = {}] of [
  [{ questions: {} }, InvalidRequestError],
  [{ model: "locl" }, SettingsError],
  [{ model: "missing.sayso.json" }, FileError],
  [{ model: down }, DecisionModelError, { kind: "server", retryable: true }],
  [{ model: refusing }, RefusalError, { kind: "refused", refused: ["team"], answers: { mood: { score: 1 } } }],
]) {
  const error = await decide({ input, questions, model, ...call }).catch((thrown) => thrown);
  assert.ok(error instanceof type && error instanceof SaysoError, `${error} is no ${type.name}`);
  has(error, members);
}

// Hosted models.
for (const [wire, endpoint] of Object.entries(fake.endpoints)) {
  const hosted = hostedModel({ endpoint, wire, model: "m", apiKeyEnv: "BOX_KEY", timeoutSeconds: 60, fetch });
  has(await decide({ input, questions, model: hosted }), { answers, sources: { team: { model: "m" } }, raw: [{}] });
  has(fake.requests.at(-1), { method: "POST", path: `/v1/${wire}`, wire, body: { model: "m" } });
}
const busy = new DecisionModelError("Slow down.", { kind: "rate_limit", retryAfterMs: 10 });
const slow = await startFakeEndpoint({ script: [busy, { answer: 0.9 }] });
const seen = new Set();
const retried = withRetry(hostedModel({ endpoint: slow.endpoints.decisions, model: "m", apiKey: "made-up" }), {
  attempts: 2,
  firstWaitMs: 1,
  maxWaitMs: 10,
  deadlineMs: 60_000,
  beforeAttempt: async () => seen.add("attempt"),
  onPause: () => seen.add("pause"),
});
has(await probabilityOf(input, "Is it urgent?", { model: retried }), 0.9);
has([slow.requests.length, [...seen]], [2, ["attempt", "pause"]]);
await slow.close();
has(await decide({ input, questions, model: withFallback(down, model) }), { answers, warnings: [/down/i] });

// Frameworks.
const State = Annotation.Root({ body: Annotation(), decision: Annotation(), queue: Annotation() });
function queues() {
  const graph = new StateGraph(State);
  for (const queue of ["refund", "person"]) graph.addNode(queue, () => ({ queue }));
  return graph;
}
const routing = {
  instructions: "Which team?",
  routes: { refund: "Wants money back", [END]: "It needs no reply", person: null },
  catchAll: "person",
  fallback: "person",
  state: (email) => email.body,
  model,
};
const routed = (options) =>
  queues()
    .addConditionalEdges(decisionEdge({ from: START, ...routing, ...options }))
    .compile()
    .invoke({ body: input });
has(await routed({ minConfidence: 0.5 }), { queue: "refund" });
has(await routed({ minConfidence: 0.9 }), { queue: "person" });
has(await routed({ model: down, onError: "person" }), { queue: "person" });
await assert.rejects(routed({ model: down }), EdgeConditionError);
assert.throws(() => routed({ minConfidence: 2 }), GraphValidationError);
const triage = decisionNode({ name: "triage", into: "decision", ...routing });
const graph = queues().addNode(triage.name, triage.node).addEdge(START, triage.name).addConditionalEdges(triage.edge);
has(
  await graph
    .compile({ checkpointer: new MemorySaver() })
    .invoke({ body: input }, { configurable: { thread_id: "1" } }),
  {
    queue: "refund",
    decision: {
      type: "sayso.decision",
      from: "triage",
      route: "refund",
      reason: "chosen",
      confidence: 0.7,
      model: "scripted",
    },
  },
);
const team = { type: "choice", instructions: "Which team?", criteria: { refund: "Money", technical: "Faults" } };
has(await experimental_decide({ model: decisionModel(model), state: input, questions: { team } }), {
  answers: { team: { choice: "refund" } },
  providerMetadata: { sayso: { confidence: { team: 0.6 } } },
});
has(await new SaysoDecisionModel({ model }).invoke({ state: [new HumanMessage(input)], questions: { team } }), {
  choices: { team: { choice: "refund", confidence: 0.6 } },
  requestId: /./,
});

// Settings, and `ask`.
await sayso("config set decisions.provider typesafe");
await sayso(`config set decisions.endpoint ${fake.endpoints.systemone}`);
await sayso("config set decisions.model jev-latest");
await sayso("config set decisions.api_key", { input: "made-up\n" });
await sayso("config set nudge.model local");
has(await sayso("config get decisions.model"), "jev-latest\n");
has(await sayso("config list"), /api_key.*\(hidden\)/);
has(await sayso("config path"), `${join(home, "sayso", "config.jsonc")}\n`);
has(JSON.stringify(await json("doctor --probe")), /jev-latest/);
has(await json('ask "Is it urgent?" --text Help'), { answers: { answer: answers.urgent } });
has(await json('ask "Which team?" --option refund=Money --option other --catch-all other', { input }), {
  answers: { answer: answers.team },
});
has(await sayso('ask "How upset?" --level calm --level annoyed --level furious --text Help'), /annoyed/);
writeFileSync("mail.txt", "Café", "latin1");
const vendor = "typesafe/jev-latest";
has(
  await json(
    `ask --questions questions.json --file mail.txt --encoding windows-1252 --model ${vendor} --fallback ${vendor}`,
  ),
  { answers },
);
has(fake.requests.at(-1).body.state, "Café");
await sayso("ask --no-such-flag", { exit: 2 });

// Batch and eval.
writeFileSync("tickets.csv", "id,body,urgent,stars\n1,Down,yes,2\n2,Slow,no,2\n3,Down,yes,2\n");
const batch = "batch tickets.csv --questions questions.json --column body";
const sent = fake.requests.length;
await sayso(`${batch} --dry-run`);
await json(`${batch} --out answered.csv --bom --overwrite --concurrency 2 --rate 6000/min`);
has(fake.requests.length - sent, 2);
const [header, first] = read("answered.csv")
  .split("\n")
  .map((line) => line.split(","));
has(Object.fromEntries(header.map((name, column) => [name, first[column]])), {
  "\uFEFFid": "1",
  sayso_urgent: "yes",
  team: "refund",
  team_probability: "0.8",
  team_confidence: "0.6",
  mood: "annoyed",
  mood_score: "1.1",
  error: "",
});
has(header.at(-1), "error");
const piped = "batch - --format csv --questions questions.json --column body --limit 1 --out-format jsonl";
has(rowsOf(await sayso(piped, { input: read("tickets.csv") })), [{ id: "1", answers, error: null }]);
const gate =
  "eval tickets.csv --questions urgent.json --column body --label urgent --max-error 0.05 --min-accuracy 0.9";
has(await json(`${gate} --limit 2 --concurrency 1`, { exit: 1 }), {
  accuracy: 0.5,
  correct: 1,
  rows: 2,
  brier: 0.41,
  ece: 0.4,
  refused: 0,
  failed: 0,
  certificate: { certified: false, maxError: 0.05, rows: 2 },
});
writeFileSync("mood.json", JSON.stringify(questions.mood));
has(await json("eval tickets.csv --questions mood.json --column body --label stars --levels-from 1"), { accuracy: 1 });
// These need Redis, a workbook or a download, so only their names are held here.
for (const [command, flags] of Object.entries({
  batch: /--redis.*--sheet|--sheet.*--redis/s,
  worker: /--redis/,
  learn: /--embedder.*--from-journal|--from-journal.*--embedder/s,
  pull: /sayso pull/,
}))
  has(await sayso(`${command} --help`), flags);

// The journal.
await sayso("config set journal true");
const { id } = await decide({ input, questions });
await label(id, true, { question: "urgent", source: "on-call" });
await sayso(`label ${id.slice(0, 8)} refund --question team --source desk --random`);
await sayso(`label ${id} calm --question mood`);
await sayso(`label ${id} --question mood --remove`);
has(await json("log --since 1h --until 2999-01-01 --origin code --search charged --limit 5"), [
  {
    id,
    input,
    answers,
    labels: { urgent: { value: true, source: "on-call" }, team: { random: true }, mood: undefined },
  },
]);
has(await sayso(`log ${id}`), /charged twice/);
has(await json("log --pick unsure --unlabelled --below 0.9 --question mood --model jev-latest"), [{ id }]);
await sayso("log --labelled --format jsonl --out labelled.jsonl");
has(await json("eval labelled.jsonl"), { rows: 2, correct: 2 });
has(await json("eval --from-journal --question team --since 1h --origin code"), { rows: 1, correct: 1 });
has(await json(`eval --from-journal --vendor-answers-as-labels --model ${vendor}`), { rows: 3 });
await sayso("log --prune 2999-01-01 --with-labelled");
has(await json("log --pick random"), []);
await sayso("config unset journal");

// Learning.
const examples = ["tickets.csv", "questions.json"].map((name) => `"${inPackage(`examples/learn/${name}`)}"`);
has(await json(`learn ${examples.join(" --questions ")} --out triage.sayso.json --max-error 0.05 --no-reader`), {
  out: /triage.sayso.json$/,
  bytes: readFileSync("triage.sayso.json").length,
  reports: { team: {} },
  warnings: [],
});
const learned = JSON.parse(read(inPackage("examples/learn/questions.json")));
const cascaded = cascade("triage.sayso.json", vendor, { audit: 0 });
has(
  await decide({ model: cascaded, input: "You took my money twice this month.", questions: { ...learned, urgent } }),
  {
    answers: { team: { choice: "billing" }, urgent: answers.urgent },
    sources: { team: { model: "triage.sayso.json", certified: true }, urgent: { model: "jev-latest" } },
  },
);
const refund = predicate("Does the customer want money back?");
const rows = [
  { input: "Please refund my last order.", label: true },
  { input: "Where is my parcel?", label: false, random: false },
];
const { file, reports } = await learn({
  questions: { refund },
  rows,
  out: "refund.sayso.json",
  reader: false,
  onProgress() {},
});
has([file, String(reports.refund.features)], [read("refund.sayso.json"), /embedding/]);

// The nudge, on a machine with no embedded model, whose loading would race the judge's time limit.
process.env.SAYSO_MODELS = join(home, "no-models");
const request = "Migrate the three services to the new logger";
const reply = "Billing is migrated. Next I'll do the auth service.";
has(await judgeStop({ request, reply }), { action: "nudge", reason: "unfinished" });
has(await judgeStop({ request, reply, nudges: [reply] }, { threshold: 0.6 }), { action: "stop", reason: "stalled" });
has(await judgeStop({ request, reply }, { model, maxPerTurn: 1, timeoutMs: 60_000 }), {
  reason: "waiting",
  signals: { waiting: 0.9 },
});
// As the changelog says: a stop needs its request, so a hook's input names a transcript.
writeFileSync("turn.jsonl", jsonl([{ type: "user", promptId: "q", message: { role: "user", content: request } }]));
const stop = {
  hook_event_name: "Stop",
  transcript_path: "turn.jsonl",
  session_id: "s",
  prompt_id: "p",
  last_assistant_message: "Fixed 1 of 3 files. Next I will fix the second.",
};
await sayso("nudge off");
has(await sayso("nudge status"), /\boff\b/);
has(await sayso("hook", { input: JSON.stringify(stop) }), "");
await sayso("nudge on");
has(JSON.parse(await sayso("hook", { input: JSON.stringify({ ...stop, prompt_id: "q" }) })), {
  hookSpecificOutput: { additionalContext: NUDGE_TEXT },
  systemMessage: /^nudge 1/,
});
writeFileSync("stops.jsonl", jsonl([{ request, reply, label: "unfinished" }]));
has(
  await sayso("nudge eval stops.jsonl --model local --threshold 0.5 --limit 1 --concurrency 1"),
  /Unfinished caught.*1\/1/,
);
await sayso("install claude-code");
has(read(".claude/settings.json"), /cli\.js\W* hook/);
await sayso("uninstall claude-code");
await sayso("install codex --project");
has([existsSync(".claude/settings.json"), read(".codex/config.toml")], [false, /mcp_servers\.sayso/]);

// The tools.
const mcp = start(`mcp --model ${vendor}`);
const call = async (method, params) => {
  mcp.child.stdin.write(jsonl([{ jsonrpc: "2.0", id: 1, method, params }]));
  return (await mcp.next()).result;
};
const tool = async (name, given) => (await call("tools/call", { name, arguments: given })).structuredContent;
await call("initialize", {
  protocolVersion: "2025-11-25",
  capabilities: {},
  clientInfo: { name: "program", version: "1" },
});
const { job_id } = await tool("decisions_submit", { input, questions: [urgent], background: true });
has(await tool("decisions_status", { job_id, wait_seconds: 50 }), {
  status: "completed",
  reply: { answers: [{ type: "predicate", name: null, probability: 0.9 }] },
});
has(await call("prompts/list"), { prompts: [{ name: "decisions" }] });
mcp.child.stdin.end();

// The server.
const server = start(
  `serve --port 0 --host 127.0.0.1 --offer big=${vendor} --token t --allow-host box --max-queue 8 --json`,
);
const { url } = await server.next();
const headers = { authorization: "Bearer t", "content-type": "application/json" };
const served = (path, body) =>
  fetch(new URL(path, url), { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) });
has(await (await served("/v1/decisions", { model: "big", input, questions: [urgent] })).json(), {
  answers: [{ probability: 0.9 }],
});
const noul = { type: "noul", instructions: "Is it urgent?" };
has(await (await served("/v1/systemone", { model: "big", state: input, questions: { noul } })).json(), {
  answers: { noul: { noul: 0.9 } },
});
for (const [path, text] of Object.entries({ "/v1/models": /"big"/, "/metrics": /sayso_answers_total/, "/": /<html/ }))
  has(await (await served(path)).text(), text);
has([(await fetch(new URL("/healthz", url))).status, (await fetch(new URL("/metrics", url))).status], [200, 401]);
server.child.kill("SIGTERM");
has(await once(server.child, "exit"), [0, null]);

await fake.close();
console.log("All as the manual says.");
