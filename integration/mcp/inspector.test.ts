import { describe, expect, it } from "vitest";
import { homeWith, on, spawnServer, testEndpoint, URGENT } from "../../src/server/fixtures/servers.js";
import { cli } from "../../test/run.js";
import { installed, node22 } from "./node22.js";

const SUBMIT = ["--method", "tools/call", "--tool-name", "decisions_submit", "--tool-arg", "input=The pump is dead."];
const WAITING = [...SUBMIT, `questions=${JSON.stringify([URGENT])}`, "background=false"];
const ANSWERS = [{ type: "predicate", name: null, probability: 0.87 }];

const fakeHome = async () => homeWith(on(await testEndpoint({ script: { "*": 0.87 } })));

describe.each(["legacy", "modern"])("the inspector's CLI, %s", (era) => {
  const inspect = (target, args) =>
    node22([installed(".bin/mcp-inspector"), "--cli", ...target, "--protocol-era", era, ...args]);
  const overStdio = async (args) =>
    inspect([process.execPath, cli, "mcp", "-e", `SAYSO_HOME=${(await fakeHome()).env.SAYSO_HOME}`], args);

  it("lists two tools whose schemas are portable", async () => {
    const { code, stdout, stderr } = await overStdio(["--method", "tools/list", "--strict"]);
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(JSON.parse(stdout).tools).toMatchObject([{ name: "decisions_submit" }, { name: "decisions_status" }]);
  });

  it("gets probabilities over stdio", async () => {
    expect(JSON.parse((await overStdio(WAITING)).stdout).structuredContent.reply.answers).toEqual(ANSWERS);
  });

  it("exits 5 on a refused call", async () => {
    expect(await overStdio(SUBMIT)).toMatchObject({ code: 5, stdout: expect.stringContaining("1 to 64 questions") });
  });

  it("submits over HTTP, and finds the job in the prompt on a second connection", async () => {
    const { url, token } = await spawnServer([], await fakeHome());
    const target = [`${url}/mcp`, "--header", `Authorization: Bearer ${token}`];
    const { job_id, reply } = JSON.parse((await inspect(target, WAITING)).stdout).structuredContent;
    expect(reply.answers).toEqual(ANSWERS);
    const { stdout } = await inspect(target, ["--method", "prompts/get", "--prompt-name", "decisions"]);
    expect(stdout).toContain(`${job_id} completed`);
  });
});
