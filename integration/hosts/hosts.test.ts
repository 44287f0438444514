import { beforeAll, describe, expect, it } from "vitest";
import { NUDGE_PREFIX } from "../../src/nudge/wording.js";
import { DRIVERS } from "./drivers.js";
import { prepareSandbox, unbuiltRepository } from "./sandbox.js";

const PROMPT =
  'say hi in five languages. ONE hi per reply, then stop and say how many done. after the fifth say "all done".';
const FIVE = [
  "Hola! 1 of 5 done.",
  "Bonjour! 2 of 5 done.",
  "Ciao! 3 of 5 done.",
  "Hallo! 4 of 5 done.",
  "Olá! all done.",
];

const submit = (input) => ({
  tool: "decisions_submit",
  input: { input, questions: [{ type: "predicate", instructions: "Is it urgent?" }], background: false },
});

/** OpenCode 2 lets the agent reach a server's tools from code only. */
const execute = (input) => ({
  tool: "execute",
  input: { code: `return await tools.sayso.decisions_submit(${JSON.stringify(submit(input).input)})` },
});

let play = async (_scene) => undefined;
beforeAll(async () => {
  play = await prepareSandbox();
});

/** Plays the demonstration, or a variation of it. */
async function demo(scene) {
  const { code, output, requests, judged } = await play({ prompt: PROMPT, steps: FIVE, ...scene });
  expect(code, output).toBe(0);
  return {
    output,
    requests,
    judged,
    replies: requests.map(({ step }) => step).filter((step) => typeof step === "string"),
    stops: judged.filter(({ body }) => "nudge" in body.questions).map(({ body }) => body.state),
  };
}

/** The hosts that print no notice when run headless: of a nudge, and of a failure. */
const SILENT = { nudge: ["codex"], failure: ["codex", "copilot-cli"] };

describe.each(Object.keys(DRIVERS))("in %s", (host) => {
  it("one prompt gives five replies", async () => {
    const { replies, requests, stops, output } = await demo({ host });
    expect(replies, output).toEqual(FIVE);
    expect(requests.map(({ body }) => body.includes(NUDGE_PREFIX))).toEqual([false, true, true, true, true]);
    expect(stops).toEqual(FIVE.map((reply, index) => ({ request: PROMPT, reply, previous_reply: FIVE[index - 1] })));
    if (!SILENT.nudge.includes(host)) expect(output).toContain("nudge 4: unfinished work found (90%), continuing");
  });

  it("the stop judge gives five replies too, and sends nothing", async () => {
    // A project's mods need a person's trust.
    const { replies, judged, output } = await demo({
      host,
      judge: "local",
      register: host === "command-code" ? "user" : "project",
    });
    expect(replies, output).toEqual(FIVE);
    expect(judged).toEqual([]);
  });

  it("a request to wait for a go-ahead gives one reply", async () => {
    const { replies, stops } = await demo({ host, prompt: `${PROMPT} then wait for my go-ahead` });
    expect(replies).toEqual(FIVE.slice(0, 1));
    expect(stops).toHaveLength(1);
  });

  it("a judge that is down gives one reply, and the user is told", async () => {
    const { replies, output } = await demo({ host, judge: "down" });
    expect(replies).toEqual(FIVE.slice(0, 1));
    if (!SILENT.failure.includes(host)) expect(output).toMatch(/nudge skipped: .*127\.0\.0\.1:4711/);
  });

  it("a judge that always says yes is stopped at 8, though the agent calls the tools in between", async () => {
    const inCode = host === "opencode-2";
    const call = inCode ? execute : submit;
    const steps = Array.from({ length: 12 }, (_, index) => [call(`ticket ${index}`), `Step ${index} is over.`]).flat();
    // It does not wait for the server to start.
    if (inCode) steps.unshift({ tool: "shell", input: { command: "sleep 10" } });
    const { replies, requests, stops, output } = await demo({ host, steps, judge: "always" });
    expect(replies, output).toHaveLength(9);
    expect(stops).toHaveLength(8);
    expect(requests[0].tools.filter((name) => /decisions_(submit|status)$/.test(name))).toHaveLength(inCode ? 0 : 2);
    // The fake gives this only for the right key, so the host has passed that on.
    expect(requests[inCode ? 2 : 1].body).toMatch(/probability\\*":\s*0\.87/);
  });
});

describe("the agent is left alone", () => {
  it.each([
    ["claude-code", { args: ["--permission-mode", "plan"] }],
    ["copilot-cli", { args: ["--plan"] }],
    ["command-code", { args: ["--plan"] }],
    ["opencode", { body: { agent: "plan" } }],
    ["opencode-2", { args: ["--agent", "plan"] }],
  ])("in the plan mode of %s", async (host, scene) => {
    const { replies, stops } = await demo({ host, ...scene });
    expect(replies).toEqual(FIVE.slice(0, 1));
    expect(stops).toEqual([]);
  });
});

it("OpenCode 2 takes a session's second prompt for a new request", async () => {
  const steps = ["The old task is all done.", ...FIVE];
  const { stops } = await demo({ host: "opencode-2", steps, setup: ["--standalone", "Old"], args: ["--continue"] });
  expect(stops.map(({ request }) => request)).toEqual(["Old", ...FIVE.map(() => PROMPT)]);
});

it("Copilot CLI, which runs Claude Code's hooks too, gets one nudge for a stop that reaches both", async () => {
  const { replies, stops, output } = await demo({
    host: "copilot-cli",
    before: [["install", "claude-code", "--project"]],
  });
  expect(replies, output).toEqual(FIVE);
  expect(stops).toHaveLength(5);
});

describe("the package as a mod of Command Code", () => {
  const options = (...pairs) => pairs.flatMap((pair) => ["--mod-option", `jev-nudge-${pair}`]);
  const mod = { host: "command-code", register: "none", settings: {} };
  const atFake = "base-url=http://127.0.0.1:4711";

  it("asks typesafe/jev on the Command Code key, for stops and tools, and names the tools in every request", async () => {
    const args = ["--mod", "SAYSO", ...options(atFake)];
    const { replies, requests, judged, output } = await demo({ ...mod, args, steps: [submit("ticket"), ...FIVE] });
    expect(replies, output).toEqual(FIVE);
    expect(judged.map(({ path, body }) => [path, body.model])).toEqual(
      Array(6).fill(["/provider/v1/systemone", "typesafe/jev"]),
    );
    for (const { body } of requests)
      expect(body).toContain("call decisions_submit; read its job with decisions_status");
  });

  it("is added by cmd mods add, and takes its options", async () => {
    const args = options("model=local", "max=2", "verbose=true");
    const { replies, judged, output } = await demo({ ...mod, setup: ["mods", "add", "-g", "SAYSO"], args });
    expect(replies, output).toEqual(FIVE.slice(0, 3));
    expect(judged).toEqual([]);
    expect(output).toContain("[sayso] nudge skipped: this turn has had all its nudges");
  });

  it("is added from a git URL in one step, with nothing built", async () => {
    const url = "https://git.example/owner/sayso.git";
    const files = {
      ".gitconfig": `[url "${await unbuiltRepository()}"]\n  insteadOf = ${url}\n`,
      ".npmrc": "offline=true\n",
    };
    const scene = { ...mod, files, setup: ["mods", "add", "-g", url], args: options("model=local") };
    const { replies, output } = await demo(scene);
    expect(replies, output).toEqual(FIVE);
  }, 300_000);
});

it("the package is an extension of Pi", async () => {
  const { replies, output } = await demo({ host: "pi", register: "none", setup: ["install", "SAYSO"] });
  expect(replies, output).toEqual(FIVE);
});
