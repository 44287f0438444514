// systemd and Ctrl-C signal a whole group, the model's process included.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { childrenOf, ended } from "../../test/model-processes.js";
import { cli, scratchFolder } from "../../test/run.js";

const question = { type: "predicate", instructions: "Is it urgent?" };
const request = { input: "The pump is dead.", questions: [question] };

function inGroup(args, cwd) {
  const child = spawn(process.execPath, [cli, ...args], { cwd, detached: true, stdio: ["pipe", "pipe", "ignore"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  const exited = once(child, "exit");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    write: (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`),
    read: async () => JSON.parse((await lines.next()).value),
    /** Signals the group once a question has started the model's process, and gives the exit status. */
    async stop() {
      await vi.waitFor(() => expect(childrenOf(child.pid)).toHaveLength(1), 60_000);
      const [model] = childrenOf(child.pid);
      process.kill(-child.pid, "SIGTERM");
      const [code] = await exited;
      await ended(model);
      return code;
    },
  };
}

describe.skipIf(process.platform === "win32")("SIGTERM to the whole process group", () => {
  it("lets sayso serve answer the request in flight", async () => {
    const { read, stop } = inGroup(["serve", "--json", "--port", "0"]);
    const response = fetch(`${(await read()).url}/v1/decisions`, { method: "POST", body: JSON.stringify(request) });
    expect(await stop()).toBe(0);
    expect((await response).status).toBe(200);
  });

  it("lets sayso mcp answer the call in flight", async () => {
    const { write, read, stop } = inGroup(["mcp"]);
    const clientInfo = { name: "test", version: "1" };
    write({ id: 1, method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo } });
    await read();
    write({
      id: 2,
      method: "tools/call",
      params: { name: "decisions_submit", arguments: { ...request, background: false } },
    });
    expect(await stop()).toBe(0);
    expect((await read()).result.structuredContent.status).toBe("completed");
  });

  it("fails no row of sayso batch", async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "rows.txt"), "text\nThe pump is dead.\nAll is well.\n");
    writeFileSync(join(cwd, "question.json"), JSON.stringify(question));
    const args = ["batch", "rows.txt", "--questions", "question.json", "--out", "out.jsonl", "--json"];
    await inGroup(args, cwd).stop();
    // On a quick machine it has finished. Otherwise this goes on from what it kept.
    if (!existsSync(join(cwd, "out.jsonl"))) expect(await inGroup(args, cwd).read()).toMatchObject({ failed: 0 });
    expect(readFileSync(join(cwd, "out.jsonl"), "utf8").match(/probability/g)).toHaveLength(2);
  });
});
