import { describe, expect, it } from "vitest";
import { choice, predicate, score, tags } from "../core/questions.js";
import { seededRandom } from "../stats/random.js";
import { Order } from "./order.js";
import { Pool } from "./pool.js";

function poolOf(texts, most, extras = () => ({})) {
  const pool = new Pool(most);
  for (const [line, input] of texts.entries())
    pool.add({ key: input, input, line, characters: input.length, labels: new Map(), ...extras(line) });
  pool.close();
  return pool;
}

const numbered = (count, text = (at) => `row ${at}`) => Array.from({ length: count }, (_, at) => text(at));

describe("the pool", () => {
  it("keeps a bounded sample from all over the file, beside every row that was labelled here", () => {
    const most = { rows: 200, characters: 1e9 };
    const { rows } = poolOf(numbered(20_000), most, (line) => ({ isKept: line < 5 }));
    expect(rows.length).toBe(205);
    expect(rows.filter(({ line }) => line < 5)).toHaveLength(5);
    expect(Math.abs(rows.filter(({ line }) => line >= 10_000).length - 100)).toBeLessThan(25);
    expect(poolOf(numbered(20_000), { rows: 200, characters: 900 }).rows.length).toBeLessThan(110);
  });

  it("draws the same sample whether or not the rows have labels of the file's own", () => {
    const drawn = (extras) => poolOf(numbered(5000), { rows: 200, characters: 1e9 }, extras).sample(0.2);
    const labelled = (line) => ({ labels: new Map(line % 10 ? [] : [["q", { value: true }]]) });
    expect(drawn(labelled).map(({ key }) => key)).toEqual(drawn().map(({ key }) => key));
  });

  it("has a repeated text once, and draws it as soon as any copy", () => {
    const pool = poolOf(numbered(1000, (at) => (at % 2 ? "thanks" : `row ${at}`)));
    expect(pool.rows).toHaveLength(501);
    expect(pool.rows.findIndex(({ key }) => key === "thanks")).toBeLessThan(10);
  });
});

describe("the order", () => {
  // A text lies near the axis of its first digit.
  const embed = async (texts) =>
    texts.map((text) => {
      const random = seededRandom([...text].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) | 0, 0));
      const vector = Float32Array.from({ length: 12 }, (_, at) => Number(at === Number(text[0])) + random() / 10);
      return vector.map((value) => value / Math.hypot(...vector));
    });
  const skewed = numbered(400, (at) => `${at < 340 ? 0 : 1 + (at % 5)} ${at}`);

  async function labelled(question, truth, count) {
    const order = new Order(poolOf(skewed), { q: question }, { embed, pause() {} });
    while (await order.embedMore());
    const picks = [];
    while (picks.length < count) {
      if (picks.length % 10 === 0 && picks.length < 30) await order.replan();
      const pick = order.next(false, new Set());
      if (!pick) break;
      picks.push(pick);
      pick.row.labels.set("q", { value: truth(Number(pick.row.key[0]), pick.random), random: pick.random });
    }
    return picks;
  }

  it.each([
    [choice("Which?", ["a", "b", "c"]), (kind) => "abc"[kind % 3]],
    [predicate("Is it?"), (kind) => kind % 2 === 1],
    [score("How?", ["low", "mid", "high"]), (kind) => kind % 3],
    [tags("Which?", ["a", "b"]), (kind) => ["a", "b"].filter((_, bit) => kind & (1 << bit))],
  ])(
    "comes to every kind of row within ten labels, though one kind is most of the file: $type",
    async (question, truth) => {
      const picks = await labelled(question, truth, 10);
      expect(new Set(picks.map(({ row }) => row.key[0])).size).toBe(6);
    },
  );

  it("asks each row once, one in five by its lot, and lets no random label have a say in the rest", async () => {
    const picks = await labelled(predicate("Is it?"), (kind) => kind > 2, 1000);
    const keys = (some) => some.map(({ row }) => row.key);
    expect(keys(picks).sort()).toEqual(skewed.toSorted());
    expect(keys(picks.filter(({ random }) => random))).toEqual(
      poolOf(skewed)
        .rows.slice(0, 80)
        .map(({ key }) => key),
    );
    expect(picks.map(({ random }) => random)).toEqual(picks.map((_, at) => at % 5 === 4));
    const lying = await labelled(predicate("Is it?"), (kind, random) => kind > 2 !== random, 1000);
    expect(keys(lying)).toEqual(keys(picks));
  });

  it("offers rows before the file has been read, but none as random", () => {
    const pool = new Pool();
    for (const input of numbered(50)) pool.add({ key: input, input, characters: 5, labels: new Map() });
    const order = new Order(pool, { q: predicate("Is it?") }, {});
    expect(numbered(10, () => order.next(false, new Set()).random)).toEqual(Array(10).fill(false));
    expect(order.next(true, new Set())).toBeUndefined();
  });
});
