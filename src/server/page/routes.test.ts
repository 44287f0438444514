import { expect, it } from "vitest";
import { label } from "../../api/label.js";
import { choice, score } from "../../core/questions.js";
import { scriptedModel } from "../../entries/testing.js";
import { SECOND_LOOK } from "../../journal/changes.js";
import { decided, freshJournal, logged } from "../../journal/fixtures/journal.js";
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
  ["GET", "/api/review?visit=1&order=newest"],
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
  let over = null;
  for (const value of [0, 1, 4]) {
    over = (await send("PUT", "/api/label", { id, name: "stars", over, label: { value, random: false } })).after;
    expect(over).toMatchObject({ value });
  }
});

it("sends only the start of a long input to review", async () => {
  await decided("a ".repeat(15_000));
  const [{ text, unshown }] = await got("/api/review?visit=long");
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
  expect((await response.json()).error.message).toContain("no labelled rows");
});

const put = async (change) => (await app.request("/api/label", { method: "PUT", body: JSON.stringify(change) })).json();

it("gives two visits different answers, and a third those of one that has left", async () => {
  for (let at = 0; at < 10; at++) await decided(`text ${at}`, { urgent: 0.5 + at / 25 });
  const app = pageRoutes({});
  const texts = async (visit) =>
    (await (await app.request(`/api/review?visit=${visit}`)).json()).map(({ text }) => text.at(-1)).join("");
  expect([await texts("a"), await texts("b"), await texts("a")]).toEqual(["0123", "4567", "89"]);
  await app.request("/api/review?visit=b", { method: "DELETE" });
  expect([await texts("b"), await texts("c")]).toEqual(["", "4567"]);
});

it("saves a label only over the one that was shown, and never clears random", async () => {
  const about = { id: (await decided("x")).id, name: "urgent" };
  const { after: theirs } = await put({ ...about, over: null, label: { value: true, random: true } });
  const mine = { value: false, random: false };
  expect(await put({ ...about, over: null, label: mine })).toMatchObject({ isSaved: false, after: theirs });
  expect((await put({ ...about, over: theirs, label: mine })).after).toMatchObject({ value: false, random: true });
  expect((await put({ ...about, over: theirs, restore: null })).isSaved).toBe(false);
  expect((await logged())[0].labels.urgent).toMatchObject({ value: false, random: true });
});

it("offers a label that is likely wrong once more, unless it was picked at random", async () => {
  for (let at = 0; at < 60; at++) {
    const [text, team] = at % 2 ? [`Give me my money back ${at}`, "refund"] : [`The app crashes ${at}`, "technical"];
    const { id } = await decided(text, { team });
    await label(id, at === 1 || at === 3 ? "technical" : team, { random: at === 3 });
  }
  const [item, ...others] = await got("/api/review?visit=doubt&order=disputed");
  expect([item.text, item.suggested, others]).toEqual(["Give me my money back 1", "refund", []]);
  await put({ ...item, over: item.label, label: { value: "technical", random: false, source: SECOND_LOOK } });
  await app.request("/api/review?visit=doubt", { method: "DELETE" });
  expect(await got("/api/review?visit=again&order=disputed")).toEqual([]);
});

it("learns a reworded question from the labels of its earlier wording, where it is asked to", async () => {
  for (const [text, team] of [
    ["Give me my money back", "refund"],
    ["The app crashes", "technical"],
    ["Hello", "other"],
  ]) {
    await label((await decided(text, { team })).id, team, { random: true });
  }
  const questions = { team: choice("Who should handle it?", ["refund", "technical"]) };
  await withJournal(scriptedModel({ team: "refund" })).decide({ input: "Refund please", questions });
  const [before, now] = (await got("/api/overview")).questions;
  const body = JSON.stringify({ question: now.id, earlier: [before.id] });
  const response = await app.request("/api/learn", { method: "POST", body });
  const { learned } = JSON.parse((await response.text()).trim().split("\n").at(-1));
  expect(JSON.parse(learned.file).questions).toMatchObject([{ question: questions.team, rows: 2 }]);
});
