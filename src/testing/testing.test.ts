import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { choice, decide, predicate, score } from "../entries/index.js";
import { scriptedModel } from "../entries/testing.js";
import { fakeEndpoint } from "../models/hosted/fixtures/servers.js";

describe("a scripted model", () => {
  const questions = {
    yes: predicate("Is it?"),
    pick: choice("Which?", { a: null, type: null }),
    level: score("How?", ["low", "high"]),
  };
  const answersTo = async (script) =>
    (await decide({ input: "text", questions, model: scriptedModel(script) })).answers;

  it("takes an outcome, or probabilities", async () => {
    expect(await answersTo({ yes: false, pick: "a", level: 1 })).toMatchObject({
      yes: { probability: 0 },
      pick: { probabilities: { a: 1, type: 0 } },
      level: { score: 1 },
    });
    expect(await answersTo({ yes: 0.3, pick: { a: 0.2, type: 0.8 }, "*": [0.6, 0.4] })).toMatchObject({
      yes: { probability: 0.3 },
      pick: { choice: "type" },
      level: { score: 0.4 },
    });
  });

  it("shares the rest among the options that the script leaves out", async () => {
    const { pick } = await answersTo({ yes: true, pick: { a: 0.7 }, level: 0 });
    expect(pick.probabilities).toEqual({ a: 0.7, type: 0.3 });
  });

  it("has no confidence in anything when it has no script", async () => {
    expect(Object.values(await answersTo(undefined)).map(({ confidence }) => confidence)).toEqual([0, 0, 0]);
  });

  it("names a question that the script misses, and an option that it mistypes", async () => {
    await expect(answersTo({ yes: true })).rejects.toThrow('no answer to "pick"');
    await expect(answersTo({ yes: true, pick: "b" })).rejects.toThrow(/with "b"\nUse one of: a, type/);
  });
});

describe("the fake endpoint", () => {
  const body = { model: "m", state: "text", questions: { a: { type: "noul", instructions: "Is it?" } } };
  const json = Buffer.from(JSON.stringify(body));
  // One frame that holds one block, stored as it is.
  const zstd = Buffer.from([
    0x28,
    0xb5,
    0x2f,
    0xfd,
    0x20,
    json.length,
    (json.length * 8 + 1) & 255,
    json.length >> 5,
    0,
    ...json,
  ]);

  it("refuses an option that it would ignore", async () => {
    await expect(fakeEndpoint({ answers: { a: 0.9 } })).rejects.toThrow('unknown member "answers"');
  });

  it.each([
    ["gzip", gzipSync(json)],
    ["zstd", zstd],
  ])("records and answers a request in %s", async (encoding, bytes) => {
    const fake = await fakeEndpoint({ script: { a: 0.9 } });
    const response = await fetch(`${fake.url}/any/systemone`, {
      method: "POST",
      headers: { "content-encoding": encoding },
      body: bytes,
    });
    expect((await response.json()).answers).toEqual({ a: { type: "noul", noul: 0.9 } });
    expect(fake.requests).toMatchObject([{ method: "POST", path: "/any/systemone", wire: "systemone", body }]);
  });

  it.each([
    ["/v1/systemone", "wrong", 401],
    ["/v1/decisions", "right", 400],
    ["/v1/chat", "right", 404],
  ])("meets a System One request to %s with the %s key with %i", async (path, key, status) => {
    const fake = await fakeEndpoint({ apiKey: "right" });
    expect(
      (await fetch(fake.url + path, { method: "POST", headers: { authorization: `Bearer ${key}` }, body: json }))
        .status,
    ).toBe(status);
  });
});
