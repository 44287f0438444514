// Starts a fake decision endpoint on loopback, for trying the nudge with no key and no network. Build first.
import { appendFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { startFakeEndpoint } from "../dist/testing.js";

const USAGE = `node scripts/fake-endpoint.js [--port 4711] [--log FILE] [--key KEY] [--always]
  --log     the JSON Lines file that each request is added to (default: fake-requests.jsonl)
  --key     refuse requests without this key
  --always  want a nudge at every stop`;

function readFlags() {
  const options = {
    port: { type: "string", default: "4711" },
    log: { type: "string", default: "fake-requests.jsonl" },
    key: { type: "string" },
    always: { type: "boolean" },
  };
  try {
    return parseArgs({ options }).values;
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    process.exit(2);
  }
}

const { port, log, key, always } = readFlags();
const likely = (yes) => (yes ? 0.9 : 0.1);

/** Enough judgement for a demonstration: work is left until the agent says "all done". */
function stopAnswers(input) {
  const { request = "", reply = "", previous_reply } = typeof input === "string" ? JSON.parse(input) : input;
  return {
    nudge: likely(always || !/all done/i.test(reply)),
    waiting: likely(!always && (/\bwait\b/i.test(request) || /\?\s*$/.test(reply))),
    progress: likely(always || reply !== previous_reply),
  };
}

function anyAnswer({ type, options }) {
  if (type === "predicate") return 0.87;
  return type === "choice" ? Object.keys(options)[0] : 0;
}

function script({ input, questions }) {
  if ("nudge" in questions && "waiting" in questions) return stopAnswers(input);
  return Object.fromEntries(Object.entries(questions).map(([name, question]) => [name, anyAnswer(question)]));
}

function onRequest({ method, path, headers, body }) {
  const entry = { time: new Date().toISOString(), method, path, hasKey: "authorization" in headers, body };
  appendFileSync(log, `${JSON.stringify(entry)}\n`);
}

try {
  appendFileSync(log, "");
  const { url } = await startFakeEndpoint({ port: Number(port), apiKey: key, record: false, script, onRequest });
  console.log(`Listening on ${url}, and logging requests to ${log}. Try the mod with:
  cmd --mod . --mod-option jev-nudge-base-url=${url}`);
} catch (error) {
  console.error(`${error.message}\n${USAGE}`);
  process.exit(1);
}
