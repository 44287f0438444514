import { describe, expect, it } from "vitest";
import { CLIENTS, overHttp } from "../fixtures/mcp-clients.js";
import { bearer, heldModel, metricsOf, send, testServer, until } from "../fixtures/servers.js";

describe.each(CLIENTS)("the %s client over HTTP", (kind) => {
  it("reads a job that outlives the request that started it", async () => {
    const { model, held } = heldModel();
    const { submit, status } = await overHttp(kind, (await testServer({ model })).url);
    const { job_id } = (await submit()).structuredContent;
    expect((await status({ job_id })).structuredContent.status).toBe("running");
    await until(() => held[0].answer());
    expect((await status({ job_id, wait_seconds: 50 })).structuredContent.reply.answers[0].probability).toBe(0.87);
  });

  it("finds only the jobs of its own token, on any connection", async () => {
    const { url } = await testServer({ tokens: ["ann", "bob"] });
    const [ann, annAgain, bob] = await Promise.all(
      ["ann", "ann", "bob"].map((key) => overHttp(kind, url, bearer(key))),
    );
    const { job_id } = (await ann.submit({ background: false })).structuredContent;
    expect((await annAgain.status()).structuredContent.jobs).toMatchObject([{ job_id }]);
    expect(await bob.status({ job_id })).toEqual({ ...(await bob.status({ job_id: "made-up" })), isError: true });
    expect((await bob.status()).structuredContent.jobs).toEqual([]);
    expect(await bob.prompt({ job_id })).toBe(await bob.prompt({ job_id: "made-up" }));
  });

  it("gets a list only with the link's token when none is set", async () => {
    const { url, token } = await testServer();
    const owner = await overHttp(kind, url, bearer(token));
    const owned = (await owner.submit()).structuredContent.job_id;
    for (const headers of [{}, bearer("made-up")]) {
      const stranger = await overHttp(kind, url, headers);
      const { job_id } = (await stranger.submit()).structuredContent;
      expect((await stranger.status({ job_id })).structuredContent.job_id).toBe(job_id);
      expect(await stranger.status({ job_id: owned })).toMatchObject({ isError: true });
      expect(await stranger.status()).toMatchObject({ isError: true });
      expect(await stranger.prompt()).toContain("needs a token");
    }
    expect((await owner.status()).structuredContent.jobs).toMatchObject([{ job_id: owned }]);
  });

  it("leaves its job running and the queue empty when it hangs up", async () => {
    const { model, held } = heldModel();
    const { url, logged } = await testServer({ model });
    const { client, submit } = await overHttp(kind, url);
    const result = submit({ background: false });
    await until(() => expect(held).toHaveLength(1));
    await Promise.all([expect(result).rejects.toThrow(), client.close()]);
    await until(async () => expect(await metricsOf(url)).toMatch(/^sayso_queue_length 0$.*^sayso_mcp_jobs 1$/ms));
    expect([held[0].signal.aborted, logged]).toEqual([false, []]);
  });

  it("gets the answer that it is waiting for when the server shuts down", async () => {
    const { model, held } = heldModel();
    const { url, close } = await testServer({ model });
    const result = (await overHttp(kind, url)).submit({ background: false });
    await until(() => expect(held).toHaveLength(1));
    const closed = close();
    setTimeout(held[0].answer, 100);
    expect((await result).structuredContent.status).toBe("completed");
    await closed;
  });
});

it("answers a body that is not JSON with JSON-RPC's parse error", async () => {
  const { status, body } = await send(`${(await testServer()).url}/mcp`, "{");
  expect({ status, body }).toMatchObject({ status: 400, body: { jsonrpc: "2.0", id: null, error: { code: -32700 } } });
});
