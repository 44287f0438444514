import { expect, it } from "vitest";
import { label } from "../../api/label.js";
import { score } from "../../core/questions.js";
import { scriptedModel } from "../../entries/testing.js";
import { decided, freshJournal } from "../../journal/fixtures/journal.js";
import { withJournal } from "../../models/wrappers/journal.js";
import { pageRoutes } from "./routes.js";

freshJournal();

const app = pageRoutes({ model: async () => scriptedModel({ "*": 0.9 }) });
const got = async (path) => (await app.request(path)).json();

it("serves the page and its files under a policy that allows nothing from elsewhere, and no other file", async () => {
  const page = await app.request("/");
  expect(page.headers.get("content-security-policy")).toMatch(
    /^default-src 'none'; script-src 'self'; style-src 'self';/,
  );
  const paths = [...(await page.text()).matchAll(/(?:href|src)="(.*?)"/g)].map(([, path]) => `/${path}`);
  const types = await Promise.all(paths.map(async (path) => (await app.request(path)).headers.get("content-type")));
  expect(types.join()).toMatch(/svg.*css.*javascript/);
  expect(await (await app.request("/assets/licences.txt")).text()).toMatch(/@observablehq\/plot[\s\S]*preact/);
  expect((await app.request("/assets/..%2Fcli.js")).status).toBe(404);
});

it.each([
  ["POST", "/api/decide", '{"input": "", "questions": {}}'],
  ["POST", "/api/decide", "null"],
  ["PUT", "/api/label", '{"id": 5}'],
  ["PATCH", "/api/settings", '{"decisions.api_key": made-up-key}'],
  ["PATCH", "/api/settings", '{"jornal": true}'],
  ["GET", "/api/review?order=newest"],
  ["GET", "/api/trust?question=1&maxError=2"],
])("answers a wrong %s %s with 400 and a message that quotes no key", async (method, path, body) => {
  const response = await app.request(path, { method, body });
  expect(response.status).toBe(400);
  expect((await response.json()).error.message).not.toContain("made-up");
});

it("labels a tried decision by its id, with the level at the index that was sent, among levels that are numbers", async () => {
  const journalled = pageRoutes({ model: async () => withJournal(scriptedModel({ stars: 0 })) });
  const send = async (method, path, body) =>
    (await journalled.request(path, { method, body: JSON.stringify(body) })).json();
  const questions = { stars: score("How many stars?", ["1", "2", "3", "4", "5"]) };
  const { id } = await send("POST", "/api/decide", { input: "Fine.", questions });
  for (const value of [0, 1, 4]) {
    const stored = await send("PUT", "/api/label", { id, name: "stars", label: { value, random: false } });
    expect(stored).toMatchObject({ id, label: { value } });
  }
});

it("sends only the start of a long input to review", async () => {
  await decided("a ".repeat(15_000));
  const [{ text, unshown }] = await got("/api/review");
  expect([text.length, unshown]).toEqual([20_000, 10_000]);
});

it("measures each model behind an alias apart, and warns of the change", async () => {
  for (const [model, truth] of [
    ["judge-1", true],
    ["judge-2", false],
  ]) {
    await label((await decided("x", { urgent: 1 }, { id: "acme/latest", source: { model } })).id, truth);
  }
  const [{ id }] = (await got("/api/overview")).questions;
  expect(await got(`/api/trust?question=${id}`)).toMatchObject({
    report: { accuracy: 0.5, certificate: { certified: false, rows: 0 } },
    models: ["judge-1", "judge-2"],
    warnings: [expect.stringContaining("changed from judge-1 to judge-2")],
  });
  expect((await got(`/api/trust?question=${id}&model=judge-2`)).report.accuracy).toBe(0);
});

it("tells why it cannot learn", async () => {
  await decided("x");
  const response = await app.request("/api/learn", { method: "POST", body: '{"question": 1}' });
  expect((await response.json()).error.message).toContain("no labelled decision");
});
