import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { describe, expect, it, onTestFinished } from "vitest";
import { docExample } from "../../../test/doc-examples.js";
import { cli } from "../../../test/run.js";
import { CLIENTS, overStdio } from "../fixtures/mcp-clients.js";
import { heldModel, homeWith, on, testEndpoint, URGENT, until } from "../fixtures/servers.js";

const example = (phrase) => JSON.parse(docExample("docs/reference/tools.md", phrase));
const replying = (body) => testEndpoint({ respond: () => ({ body }) });
const session = async (fake) => overStdio("1.x", homeWith(on(await fake)).env);

describe.each(CLIENTS)("the %s client on stdio", (kind) => {
  it("is taught the tools, submits a job, reads it back and lists it", async () => {
    const usage = { input_tokens: 7, output_tokens: 0 };
    const reply = {
      id: "dec_1",
      model: "m",
      answers: [{ type: "predicate", name: null, probability: 0.87, x: 1 }],
      usage,
    };
    const fake = await replying(reply);
    const { args } = example("mcpServers").mcpServers.decisions;
    const { client, tools, submit, status, prompt } = await overStdio(kind, homeWith(on(fake)).env, args);
    expect(client.getInstructions()).toMatch(/^.*decisions_submit.*decisions_status.*$/);
    expect(tools.map(({ name }) => name)).toEqual(["decisions_submit", "decisions_status"]);
    expect(tools[0].description).toMatch(/affirmative.*none of these/s);

    const { content, structuredContent } = await submit();
    const { job_id } = structuredContent;
    expect(JSON.parse(content[0].text)).toEqual({ job_id, status: "running" });
    expect((await status({ job_id, wait_seconds: 50 })).structuredContent).toEqual({
      job_id,
      status: "completed",
      reply,
      sources: [{ model: reply.model }],
      decision_id: expect.any(String),
    });
    expect(fake.requests.map(({ body }) => body.questions)).toEqual([[URGENT]]);

    expect((await status()).structuredContent.jobs).toMatchObject([{ job_id, answers: [0.87] }]);
    expect((await client.listPrompts()).prompts).toMatchObject([{ name: "decisions" }]);
    expect(await prompt()).toContain(`${job_id} completed`);
    expect(JSON.parse(await prompt({ job_id }))).toMatchObject({ input: "The pump is dead.", reply });
    expect(await prompt({ job_id: "$1" })).toContain("unknown job");

    expect(await status({ job_id: "made-up" })).toMatchObject({ isError: true });
    expect(await submit({ input: "x".repeat(12e6) })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining("at most 256 KiB") }],
    });
    await expect(client.callTool({ name: "decide" })).rejects.toMatchObject({ code: -32602 });
    expect(await submit({ questions: [URGENT, URGENT], background: false })).toMatchObject({
      isError: true,
      structuredContent: { status: "failed", uncertain: true },
    });
  });
});

describe("sayso mcp", () => {
  it.each(["decisions", "systemone"])("answers the manual's example from a %s endpoint", async (wire) => {
    const fake = await testEndpoint({ script: { q1: 0.87, q2: { refund: 0.75, other: 0.25 }, q3: [0.25, 0.75] } });
    const { env } = homeWith({ decisions: { endpoint: fake.endpoints[wire], wire, model: "fake" } });
    const { structuredContent } = await (await overStdio("1.x", env)).submit(example('"background"'));
    expect(structuredContent).toMatchObject({ ...example('"completed"'), job_id: expect.any(String) });
  });

  it("hands back boolean choices and described levels as they were written", async () => {
    const { submit } = await session(testEndpoint({ script: { q1: "false", q2: 1 } }));
    const questions = [
      { type: "choice", instructions: "Does it work?", choices: [{ value: true }, { value: false }] },
      { type: "score", instructions: "How bad?", levels: [{ label: "fine" }, { label: "bad", description: "Lost" }] },
    ];
    expect((await submit({ questions, background: false })).structuredContent.reply.answers).toMatchObject([
      { choice: false },
      { probabilities: [{ label: "fine" }, { label: "bad" }] },
    ]);
  });

  it("refuses a named answer", async () => {
    const { submit } = await session(replying({ answers: [{ type: "predicate", name: "q1", probability: 1 }] }));
    const { structuredContent } = await submit({ background: false });
    expect(structuredContent).toMatchObject({ status: "failed", reason: expect.stringContaining("named") });
  });

  it("starts without a key, and names the setting in each call", async () => {
    const { submit, status } = await overStdio("1.x", homeWith({ decisions: { provider: "openai" } }).env);
    for (const result of [await submit(), await submit({ background: false }), await status({ job_id: "x" })]) {
      expect(result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("OPENAI_API_KEY") }] });
    }
  });

  it("takes up edited settings, finishes running and queued jobs on the old ones, and outlives a broken edit", async () => {
    const { model, held } = heldModel();
    const { env, save } = homeWith(on(await testEndpoint({ model })));
    const { submit, status } = await overStdio("2.x", env);
    const ids = [];
    for (let count = 0; count < 5; count++) ids.push((await submit()).structuredContent.job_id);

    save('{"decisions": {"endpiont": 1}}');
    expect(await submit()).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("endpiont") }] });
    save(on(await testEndpoint({ script: { "*": 0.1 } })));
    ids.push((await submit()).structuredContent.job_id);
    for (let index = 0; index < 5; index++) await until(() => held[index].answer());
    const jobs = await Promise.all(ids.map((job_id) => status({ job_id, wait_seconds: 50 })));
    const probabilities = jobs.map(({ structuredContent }) => structuredContent.reply.answers[0].probability);
    expect(probabilities).toEqual([0.87, 0.87, 0.87, 0.87, 0.87, 0.1]);
  });

  it("answers on the embedded model when no provider is named, and is responsive meanwhile", async () => {
    const { client, submit, status } = await overStdio("1.x", homeWith({}).env);
    const questions = [{ type: "choice", instructions: "What is it about?", choices: ["football", "cooking"] }];
    const { job_id } = (await submit({ input: "Simmer the onions in butter.", questions })).structuredContent;
    await client.ping();
    let job = (await status({ job_id })).structuredContent;
    while (job.status === "running") job = (await status({ job_id, wait_seconds: 30 })).structuredContent;
    expect(job.reply).toMatchObject({ model: expect.stringMatching(/^local/), answers: [{ choice: "cooking" }] });
  }, 900_000);

  it("refuses lines of 30 MB in a 256 MB heap, each under its own id, and goes on", async () => {
    const child = spawn(process.execPath, ["--max-old-space-size=256", cli, "mcp"]);
    onTestFinished(() => void child.kill());
    const params = `"params": {"id": 9, "name": "decisions_submit", "arguments": {"input": [${"{},".repeat(1e7)}{"a": 1, "id": 9}]}}`;
    child.stdin.write(`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", ${params}}\n`);
    child.stdin.write(`{"method":"prompts/get",${params},"jsonrpc":"2.0","id":"a,\\"b"}\r\n`);
    child.stdin.write(`${"x".repeat(3e7)}\n{"jsonrpc": "2.0", "id": 4, "method": "ping"}\n`);
    const replies = [];
    for await (const line of createInterface(child.stdout)) if (replies.push(JSON.parse(line)) === 4) break;
    const message = expect.stringMatching(/^the message is over the limit of 2 MiB.*\nGive at most 256 KiB/);
    expect(replies).toMatchObject([
      { id: 1, result: { isError: true, content: [{ text: message }] } },
      { id: 'a,"b', error: { code: -32600, message } },
      { id: null, error: { code: -32600, message } },
      { id: 4, result: {} },
    ]);
  });

  it("ends, with its jobs, when stdin closes", async () => {
    const { model, held } = heldModel();
    const { env } = homeWith(on(await testEndpoint({ model })));
    const child = spawn(process.execPath, [cli, "mcp"], { env: { ...process.env, ...env } });
    onTestFinished(() => void child.kill());
    const params = { name: "decisions_submit", arguments: { input: "text", questions: [URGENT] } };
    child.stdin.write(
      `not JSON\n{"not": "JSON-RPC"}\n${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`,
    );
    await until(() => expect(held).toHaveLength(1));
    child.stdin.end();
    const [ending, stderr] = await Promise.all([once(child, "exit"), text(child.stderr)]);
    expect(ending).toEqual([0, null]);
    expect(stderr).toBe("sayso: a line on stdin is not a JSON-RPC message, and was skipped\n");
  });
});
