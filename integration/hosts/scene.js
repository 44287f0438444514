// Runs inside the sandbox: installs sayso into one host, gives it one prompt, and prints what happened as JSON.
// Ending this process ends everything that it started.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { startChatModel } from "./chat-model.js";
import { DRIVERS, node22 } from "./drivers.js";

if (Object.keys(networkInterfaces()).join() !== "lo") throw new Error("a host may run only where there is no network");

const FAKE = "http://127.0.0.1:4711";
const KEY = "made-up-judge-key";
const DEADLINE_MS = 170_000;

const scene = await json(process.stdin);
const { host, home, prompt, judge = "fake", register = "user", args = [] } = scene;
const project = join(home, "project");
const log = join(home, "fake-requests.jsonl");
const chat = await startChatModel(scene.steps);
const driver = DRIVERS[host](chat.url, project);
const env = {
  HOME: home,
  TMPDIR: join(home, "tmp"),
  PATH: `${dirname(node22)}:${dirname(scene.saysoNode)}:/usr/bin:/bin`,
  SAYSO_HOME: join(home, "sayso-home"),
  JUDGE_API_KEY: KEY,
  ...driver.env,
};

let output = "";
let onOutput = () => {};
function hear(text) {
  output += text;
  onOutput();
}
function until(pattern) {
  return new Promise((resolve) => {
    onOutput = () => pattern.test(output) && resolve();
    onOutput();
  });
}
function start([program, ...rest], more = {}) {
  const child = spawn(program, rest, { cwd: project, env: { ...env, ...more }, stdio: ["ignore", "pipe", "pipe"] });
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", hear);
  return child;
}
setTimeout(() => {
  console.error(`no end after ${chat.requests.length} requests:\n${output.slice(-4000)}`);
  process.exit(1);
}, DEADLINE_MS);

function furnishHome() {
  const decisions = {
    endpoint: `${FAKE}/v1/systemone`,
    wire: "systemone",
    model: "fake",
    api_key_env: "JUDGE_API_KEY",
  };
  // The stop judge is the default, except in the Command Code mod.
  const local = host === "command-code" ? { model: "local" } : {};
  const settings = scene.settings ?? { decisions, nudge: judge === "local" ? local : { model: "decisions" } };
  for (const [name, content] of Object.entries({
    ...driver.files,
    ...scene.files,
    "sayso-home/config.jsonc": settings,
  })) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }
  for (const folder of [project, env.TMPDIR]) mkdirSync(folder, { recursive: true });
  symlinkSync(scene.cache, join(home, ".cache"));
  writeFileSync(log, "");
}

async function startJudge() {
  const script = join(scene.sayso, "scripts/fake-endpoint.js");
  const key = scene.settings ? driver.env.COMMAND_CODE_API_KEY : KEY;
  start([scene.saysoNode, script, "--log", log, "--key", key, ...(judge === "always" ? ["--always"] : [])]);
  await until(/Listening on/);
}

/** OpenCode's nudges come after the prompt has returned, so the end is the first decision to let the agent stop. */
async function promptServer() {
  start(driver.server, { DEBUG: "true" });
  await until(/listening on http/);
  const url = "http://127.0.0.1:4096";
  const headers = { "content-type": "application/json" };
  const post = (path, body) => fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) });
  const { id } = await (await post("/session", {})).json();
  const events = await fetch(`${url}/event`);
  events.body.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write: hear }));
  await post(`/session/${id}/prompt_async`, { parts: [{ type: "text", text: prompt }], ...scene.body });
  await until(/sayso nudge: .*"action":"stop","reason":"(?!duplicate)/);
  if (judge === "down") await until(/tui\.toast\.show/);
  return 0;
}

const sayso = (...words) =>
  execFileSync(scene.saysoNode, [join(scene.sayso, "dist/cli.js"), ...words], { cwd: project, env });

furnishHome();
if (judge !== "down") await startJudge();
if (register === "user") sayso("install", driver.host ?? host);
if (register === "project") sayso("install", driver.host ?? host, "--project");
for (const words of scene.before ?? []) sayso(...words);
const withPath = (word) => (word === "SAYSO" ? scene.sayso : word);
if (scene.setup) await once(start([...driver.command("").slice(0, 2), ...scene.setup.map(withPath)]), "close");
const [code] = driver.server
  ? [await promptServer()]
  : await once(start([...driver.command(prompt), ...args.map(withPath)]), "close");

const judged = readFileSync(log, "utf8").split("\n").filter(Boolean).map(JSON.parse);
process.stdout.write(JSON.stringify({ code, output, requests: chat.requests, judged }), () => process.exit(0));
