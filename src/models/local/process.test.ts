import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { childrenOf, ended } from "../../../test/model-processes.js";
import { root, script } from "../../../test/run.js";
import { predicate } from "../../core/questions.js";
import { localModel } from "./index.js";

const model = localModel();
const questions = { urgent: predicate("Is it urgent?") };
const short = { input: "The site is down.", questions };
const long = { input: "Nothing much happened on that day either. ".repeat(600), questions };
const ASK = `import { decide, predicate } from "sayso";
const ask = (input) => decide({ input, questions: { urgent: predicate("Is it urgent?") } });`;

beforeAll(() => model.decide(short));
afterAll(() => model.close());

it("leaves the caller's event loop free, and rejects at once on an abort", async () => {
  const controller = new AbortController();
  const outcome = model.decide(long, { signal: controller.signal }).catch((error) => error);
  for (let turn = 0; turn < 10; turn++) await new Promise((resolve) => setTimeout(resolve));
  controller.abort(new Error("enough"));
  const nextTurn = new Promise((resolve) => setImmediate(resolve, "still waiting"));
  expect(await Promise.race([outcome, nextTurn])).toEqual(new Error("enough"));
  expect((await model.decide(short)).answers.urgent.type).toBe("predicate");
});

it.each([
  ["a long input", (signal) => [model.decide(long, { signal })]],
  ["a batch", (signal) => Array.from({ length: 256 }, () => model.decide(short, { signal }))],
])("answers a short question before most of %s that came first", async (_, load) => {
  const controller = new AbortController();
  let answered = 0;
  const calls = load(controller.signal).map((call) => call.then(() => answered++));
  await new Promise(setImmediate);
  await model.decide(short);
  expect(answered).toBeLessThan(calls.length / 2);
  controller.abort();
  await Promise.allSettled(calls);
});

it("lets a script exit by itself, without touching the network", async () => {
  const hub = createServer((_, response) => response.writeHead(500).end());
  const connections = vi.fn();
  await once(hub.on("connection", connections).listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${hub.address().port}`;
  const source = `${ASK} console.log((await ask("Help, now!")).sources.urgent.model);`;
  const result = await script(source, { env: { HF_ENDPOINT: url, HTTPS_PROXY: url, HTTP_PROXY: url } });
  hub.close();
  expect(result).toEqual({ code: 0, stdout: "local\n", stderr: "" });
  expect(connections).not.toHaveBeenCalled();
});

describe.skipIf(process.platform === "win32")("the model process", () => {
  it("fails its calls when it crashes, and the next call starts another", async () => {
    const before = await model.decide(short);
    const [first] = childrenOf(process.pid);
    const calls = [model.decide(long), model.decide(long)].map((call) => call.catch((error) => error));
    process.kill(first, "SIGKILL");
    for (const error of await Promise.all(calls)) {
      expect(error).toMatchObject({ name: "DecisionModelError", kind: "server", retryable: true, uncertain: false });
    }
    expect((await model.decide(short)).answers).toEqual(before.answers);
    expect(childrenOf(process.pid)).toHaveLength(1);
  });

  it("starts again for its calls, if a stop signal met it while it was starting", async () => {
    const [earlier] = childrenOf(process.pid);
    await model.close();
    await ended(earlier);
    const call = model.decide(short);
    await new Promise(setImmediate);
    process.kill(childrenOf(process.pid)[0], "SIGTERM");
    expect((await call).answers.urgent.type).toBe("predicate");
  });

  it.each(["SIGTERM", "SIGINT"])("answers a program that handles %s to its whole group, then ends", async (signal) => {
    const source = `${ASK} process.on("${signal}", () => {}); await ask("Hi");
      const busy = ask(${JSON.stringify(long.input.slice(0, 800))}); console.log("busy"); await busy;
      process.stdin.resume(); console.log("answered");`;
    const parent = spawn(process.execPath, ["--input-type=module", "-e", source], { cwd: root, detached: true });
    await once(parent.stdout, "data");
    const answered = once(parent.stdout, "data");
    const [pid] = childrenOf(parent.pid);
    process.kill(-parent.pid, signal);
    expect(String(await answered)).toBe("answered\n");
    expect(childrenOf(parent.pid)).toEqual([pid]);
    // It must end with its parent even so.
    process.kill(pid, "SIGSTOP");
    parent.stdin.end();
    await ended(pid);
  });

  it("ends on close(), but only after the calls in flight", async () => {
    const call = model.decide(short);
    const [pid] = childrenOf(process.pid);
    await model.close();
    expect((await call).answers.urgent.type).toBe("predicate");
    await ended(pid);
  });

  it("does not outlive a killed parent", async () => {
    const source = `${ASK} await ask("Hi"); const busy = ask(${JSON.stringify(long.input)}); console.log("busy"); await busy;`;
    const parent = spawn(process.execPath, ["--input-type=module", "-e", source], { cwd: root });
    await once(parent.stdout, "data");
    const [pid] = childrenOf(parent.pid);
    expect(pid).toBeDefined();
    parent.kill("SIGKILL");
    await ended(pid);
  });
});
