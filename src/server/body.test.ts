import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { scriptedModel } from "../entries/testing.js";
import { BODIES, send, testServer } from "./fixtures/servers.js";

const MIB = 2 ** 20;
const JSON_BYTES = Buffer.from(JSON.stringify(BODIES.decisions));
const padded = (length) => Buffer.concat([JSON_BYTES, Buffer.alloc(length - JSON_BYTES.length, " ")]);
const nested = (depth) => `${"[".repeat(depth)}"text"${"]".repeat(depth)}`;

/** A zstd frame with no stated size: `bytes` as they are, then `runs` blocks of 128 KiB of spaces. */
function zstdFrame(bytes, { runs = 0, windowLog = 21 } = {}) {
  const header = (size, type, last) => {
    const word = (size << 3) | (type << 1) | Number(last);
    return Buffer.from([word, word >> 8, word >> 16]);
  };
  const spaces = Array.from({ length: runs }, (_, run) => [header(128 * 1024, 1, run === runs - 1), Buffer.from(" ")]);
  const start = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) << 3]);
  return Buffer.concat([start, header(bytes.length, 0, runs === 0), bytes, ...spaces.flat()]);
}

async function post(body, headers, wire = "decisions") {
  return send(`${(await testServer()).url}/v1/${wire}`, body, headers);
}

describe("a body", () => {
  it.each([
    ["plain, at the limit", "identity", padded(4 * MIB)],
    ["behind a byte order mark", "identity", Buffer.from(`\uFEFF${JSON_BYTES}`)],
    ["gzip, at the limit", "gzip", gzipSync(padded(4 * MIB))],
    ["zstd", "zstd", zstdFrame(JSON_BYTES, { runs: 31 })],
    [
      "zstd in two frames",
      "ZSTD",
      Buffer.concat([zstdFrame(JSON_BYTES.subarray(0, 9)), zstdFrame(JSON_BYTES.subarray(9))]),
    ],
    ["zstd that declares a window of 1 GiB", "zstd", zstdFrame(JSON_BYTES, { windowLog: 30 })],
  ])("is read when it is %s", async (_, encoding, bytes) => {
    const { status, body } = await post(bytes, { "content-encoding": encoding });
    expect({ status, body }).toMatchObject({ status: 200, body: { answers: [{ probability: 0.87 }] } });
  });

  it.each([
    ["a byte too long", 413, "4 MiB", padded(4 * MIB + 1), {}],
    ["too long, in chunks", 413, "4 MiB", padded(4 * MIB + 1), { "transfer-encoding": "chunked" }],
    ["only said to be long", 413, "4 MiB", "{", { "content-length": 1e10, connection: "close" }],
    ["too long after gzip", 413, "4 MiB", gzipSync(padded(4 * MIB + 1)), { "content-encoding": "gzip" }],
    ["just too long after zstd", 413, "4 MiB", zstdFrame(JSON_BYTES, { runs: 32 }), { "content-encoding": "zstd" }],
    ["4 GiB after zstd", 413, "4 MiB", zstdFrame(JSON_BYTES, { runs: 32_768 }), { "content-encoding": "zstd" }],
    ["nested without end", 413, "64 levels", "[".repeat(3 * MIB), {}],
    ["cut-off gzip", 400, "not gzip", gzipSync(JSON_BYTES).subarray(0, 30), { "content-encoding": "gzip" }],
    ["cut-off zstd", 400, "not zstd", zstdFrame(JSON_BYTES).subarray(0, 30), { "content-encoding": "zstd" }],
    ["no zstd at all", 400, "not zstd", JSON_BYTES, { "content-encoding": "zstd" }],
    ["in another encoding", 415, "gzip, zstd or none", JSON_BYTES, { "content-encoding": "br" }],
    ["multipart", 415, "images", "--x--", { "content-type": "multipart/form-data; boundary=x" }],
    ["empty", 400, "not JSON", "", {}],
    ["in Latin-1", 400, "UTF-8", Buffer.from('{"input": "café"}', "latin1"), {}],
  ])("that is %s gets %i in each wire's shape", async (_, status, phrase, bytes, headers) => {
    const message = expect.stringContaining(phrase);
    const onDecisions = await post(bytes, headers);
    const onSystemOne = await post(bytes, headers, "systemone");
    expect([onDecisions.status, onSystemOne.status]).toEqual([status, status]);
    expect(onDecisions.body).toEqual({ error: expect.objectContaining({ message, type: "invalid_request_error" }) });
    expect(onSystemOne.body).toEqual({ detail: { error_type: "api_usage_error", message } });
  });

  it("may be nested 64 levels deep, and brackets in its strings do not count", async () => {
    const withState = (state) => `{"questions": {"a": {"type": "noul", "instructions": "Urgent?"}}, "state": ${state}}`;
    expect((await post(withState(nested(63)), {}, "systemone")).status).toBe(200);
    expect((await post(withState(nested(64)), {}, "systemone")).status).toBe(413);
    expect((await post(withState(JSON.stringify(['\\"\\', `"${"[{".repeat(99)}`])), {}, "systemone")).status).toBe(200);
  });

  it("of any JSON in any place is answered or refused, and never a fault of the server", async () => {
    const { url, logged } = await testServer({ model: scriptedModel() });
    const json = fc.jsonValue({ maxDepth: 2 });
    const question = fc.record(
      {
        type: fc.constantFrom("noul", "predicate", "choice", "score"),
        ...Object.fromEntries(["name", "instructions", "criteria", "choices", "levels"].map((name) => [name, json])),
      },
      { requiredKeys: ["type"] },
    );
    const text = fc.oneof(fc.constant("text"), json);
    await fc.assert(
      fc.asyncProperty(text, question, async (input, asked) => {
        const first = await send(`${url}/v1/decisions`, { input, questions: [asked] });
        const second = await send(`${url}/v1/systemone`, { state: input, questions: { asked } });
        expect([200, 400, 422]).toEqual(expect.arrayContaining([first.status, second.status]));
      }),
      { numRuns: 200 },
    );
    expect(logged).toEqual([]);
  });
});
