// How long `sayso hook` takes, beside a Node that does nothing, and how that changes with the transcript's size.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cli, node, race, report, root } from "../harness.js";

const ROUNDS = 41;
const REQUEST = "Rename the three modules, and update their imports.";
const REPLY = "Renamed 1 of 3. Next I will rename the second.";
const folder = mkdtempSync(join(tmpdir(), "sayso-bench-"));

const row = (type, content, promptId) =>
  `${JSON.stringify({ type, promptId, uuid: randomUUID(), message: { content } })}\n`;
const toolResult = row("user", [{ type: "tool_result", content: "a line of a file\n".repeat(250) }]);
const work = toolResult.repeat(Math.ceil(100e6 / toolResult.length));
const [earlier, request, reply] = [
  row("user", "Read it all.", "old"),
  row("user", REQUEST, "now"),
  row("assistant", REPLY),
];

function transcript(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

function home(name, settings) {
  mkdirSync(join(folder, name));
  if (settings) writeFileSync(join(folder, name, "config.jsonc"), JSON.stringify(settings));
  return { PATH: process.env.PATH, SAYSO_HOME: join(folder, name) };
}

/** One stop of Claude Code, which must end in a nudge. */
const hook = (env, transcript_path) => () => {
  const stop = { hook_event_name: "Stop", prompt_id: "now", transcript_path, last_assistant_message: REPLY };
  const answer = node([cli, "hook"], { env, input: JSON.stringify({ ...stop, session_id: randomUUID() }) });
  if (!answer.includes("additionalContext")) throw new Error(`the hook did not nudge: ${answer}`);
};

const fakeArgs = [join(root, "scripts/fake-endpoint.js"), "--port", "0", "--log", join(folder, "requests.jsonl")];
const fake = spawn(process.execPath, fakeArgs, { stdio: ["ignore", "pipe", "inherit"] });
try {
  const [url] = /http:\/\/[\d.:]+/.exec(await once(fake.stdout, "data"));
  const hosted = home("hosted", {
    decisions: { endpoint: `${url}/v1/systemone`, wire: "systemone", model: "fake" },
    nudge: { model: "decisions" },
  });
  const local = home("local");
  const small = transcript("small.jsonl", request + reply);
  const times = await race(
    {
      bare: () => node(["-e", "0"], { env: local }),
      hosted: hook(hosted, small),
      local: hook(local, small),
      longSession: hook(local, transcript("session.jsonl", earlier + work + request + reply)),
      longTurn: hook(local, transcript("turn.jsonl", request + work + reply)),
    },
    ROUNDS,
  );
  const compare = (what, name, peer, atMost) =>
    report(
      what,
      times[name] / times[peer],
      { atMost },
      `${times[name].toFixed(1)} ms and ${times[peer].toFixed(1)} ms`,
    );
  compare("hook on a loopback fake / node -e 0", "hosted", "bare", 3.5);
  compare("hook on the stop judge / node -e 0", "local", "bare", 3.5);
  compare("100 MB of earlier turns / a small transcript", "longSession", "local", 1.2);
  compare("100 MB in the first turn / a small transcript", "longTurn", "local", 1.2);

  // The homes above have no models, so their stops meet the small judge alone.
  const { folder: models } = JSON.parse(node([cli, "pull", "--json"], {}));
  const { reader } = await race({ reader: hook({ ...local, SAYSO_MODELS: models }, small) }, 5);
  report("seconds for a hook that asks the reader", reader / 1000, { atMost: 5 });
} finally {
  fake.kill();
  rmSync(folder, { recursive: true });
}
