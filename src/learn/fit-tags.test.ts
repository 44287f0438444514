import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { sayso, scratchFolder } from "../../test/run.js";
import { choice, sameOutcome, tags } from "../core/questions.js";
import { decide } from "../entries/index.js";
import { readLearnedFile } from "../models/learned/file.js";
import { modelOfFile } from "../models/learned/model.js";
import { rememberingEmbedder as embedder, smallTalk, team, tickets } from "./fixtures/tickets.js";
import { learnFile } from "./learn-file.js";

const { shipping: _, ...options } = team.options;
const topics = tags("What is the ticket about?", { ...options, mortgage: "A loan for a house" });
const tagsOf = (...some) => Object.keys(options).filter((tag) => some.some(({ label }) => label === tag));
/** Every other row is two tickets in one. One about shipping has no tag. */
const joined = (some) =>
  some.map((one, at) => {
    const parts = at % 2 === 0 ? [one] : [one, some[(at * 7 + 3) % some.length]];
    return { input: parts.map(({ input }) => input).join("\n"), label: tagsOf(...parts) };
  });
const [rows, fresh] = [joined(tickets.slice(0, 130)), joined(tickets.slice(130, 170))];

const reader = { model: { id: "reader", decide: () => Promise.reject(new Error("the reader was asked")) } };
const learned = (some, more = {}) => learnFile({ rows: some, questions: { topics }, ...more }, { embedder, reader });
const modelOf = (file) => modelOfFile(readLearnedFile(file, "a.sayso.json"), embedder, reader.model);

const result = await learned(rows, { maxError: 0.3 });
const ask = (input, question = topics, model = modelOf(result.file)) =>
  decide({ input, questions: { topics: question }, model });

describe("learned tags", () => {
  it("are right as a whole for most new texts, with no reader", async () => {
    const answers = await Promise.all(fresh.map(({ input }) => ask(input)));
    const right = answers.filter(({ answers }, at) => sameOutcome(answers.topics.tags, fresh[at].label));
    expect(right.length / fresh.length).toBeGreaterThan(0.7);
    expect(answers.some(({ sources }) => sources.topics.certified)).toBe(true);
    expect(result.reports.topics).toMatchObject({ type: "tags", withoutExamples: ["mortgage"] });
    expect(result.reports.topics.crossValidated.f1.micro).toBeGreaterThan(0.8);
  });

  it("find one sentence in a long text", async () => {
    const { answers } = await ask(
      `${smallTalk(40)} I was charged twice on my invoice and want a refund. ${smallTalk(9)}`,
    );
    expect(answers.topics.tags).toEqual(["billing"]);
  });

  it("are unsure of a text that is like no row", async () => {
    const { answers, sources } = await ask("The old heron watched the comet by the lake.");
    expect(answers.topics.tags).toEqual([]);
    expect(answers.topics.confidence).toBeLessThan(0.5);
    expect(sources.topics.certified).toBeUndefined();
  });

  it("are unsure where only the quoted mail has a tag", async () => {
    const quoted =
      "On Mon, 3 Mar 2025 at 09:12, Sam <sam@example.com> wrote:\n> I was charged twice on my invoice and want a refund.";
    const { answers } = await ask(`Where is it? My parcel has still not been delivered.\n\n${quoted}`);
    expect(answers.topics.probabilities.billing).toBeGreaterThan(0.3);
  });

  it("never certify a tag that no row had", async () => {
    const file = JSON.parse(result.file);
    file.questions[0].certified.threshold = 0;
    const { answers, sources } = await ask("A loan for a house, a mortgage", topics, modelOf(JSON.stringify(file)));
    expect([answers.topics.tags, sources.topics.certified]).toEqual([["mortgage"], undefined]);
  });

  it("do not depend on the order of the tags, in the question or the file", async () => {
    const reversed = { ...topics, options: Object.fromEntries(Object.entries(topics.options).reverse()) };
    const file = JSON.parse(result.file);
    file.questions[0].question = reversed;
    const { probabilities } = (await ask(fresh[1].input)).answers.topics;
    expect((await ask(fresh[1].input, reversed)).answers.topics.probabilities).toEqual(probabilities);
    expect((await ask(fresh[1].input, topics, modelOf(JSON.stringify(file)))).answers.topics.probabilities).toEqual(
      probabilities,
    );
  });

  it("give the same answer when asked as predicates, as over a wire", async () => {
    const { decide: inner } = modelOf(result.file);
    expect((await ask(fresh[1].input, topics, { id: "own", decide: inner })).answers).toEqual(
      (await ask(fresh[1].input)).answers,
    );
  });

  it("are not taken for a choice, nor for other tags", async () => {
    await expect(ask("Hi", choice(topics.instructions, topics.options))).rejects.toThrow(
      "it learned tags, not a choice",
    );
    await expect(ask("Hi", tags(topics.instructions, options))).rejects.toThrow('also learned the option "mortgage"');
  });

  it("need labels that differ", async () => {
    await expect(learned(rows.map((row) => ({ ...row, label: [] })))).rejects.toThrow("has the same tags");
  });

  it("can be one tag, from two rows", async () => {
    const one = tags("About?", ["billing"]);
    const two = [
      { input: "I was charged twice", label: "billing" },
      { input: "Where is my parcel?", label: [] },
    ];
    const { file } = await learnFile({ rows: two, questions: { one } }, { embedder });
    expect((await ask("I was charged twice", one, modelOf(file))).answers.topics.tags).toEqual(["billing"]);
  });

  it("dispute a label that lacks a plain tag", async () => {
    const input = "My invoice shows a double charge, please refund it.";
    const { disputed } = (await learned([...rows, { input, label: [] }])).reports.topics;
    expect(disputed).toContainEqual(expect.objectContaining({ input, label: [], suggested: ["billing"] }));
    expect(disputed.length).toBeLessThan(6);
  });

  it("are certified anew by `sayso certify`", async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "a.sayso.json"), result.file);
    writeFileSync(join(cwd, "fresh.jsonl"), fresh.map((row) => JSON.stringify(row)).join("\n"));
    const { stderr, code } = await sayso(["certify", "a.sayso.json", "fresh.jsonl", "--max-error", "0.45"], { cwd });
    expect(code, stderr).toBe(0);
    expect(JSON.parse(readFileSync(join(cwd, "a.sayso.json"), "utf8")).questions[0].certified.maxError).toBe(0.45);
  });
});
