import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { expect, it } from "vitest";
import { changed } from "../../src/journal/changes.js";
import { ReviewQueue } from "./queue.js";

const ALL = Array.from({ length: 14 }, (_, at) => ({ id: String(at), name: "q", random: false }));

/** A reviewer who is given every item, as if nobody else held any. */
function reviewerOf(stored, extras = {}) {
  const waiting = ALL.map((item) => ({ ...item, ...extras }));
  const journal = {
    fetch: async () => waiting.splice(0, 3),
    async store(change) {
      const result = changed(stored.get(change.id) ?? null, change, (value) => value);
      if (result.after) stored.set(change.id, result.after);
      else stored.delete(change.id);
      return result;
    },
  };
  return new ReviewQueue(journal, () => {});
}

async function press(queue, key) {
  await setImmediate();
  if (key === "undo") queue.undo();
  else queue.advance(key);
  await setImmediate();
}

it("leaves the journal with just the labels that were not undone, and shows no item twice, however fast the keys come", async () => {
  const keys = fc.array(fc.constantFrom("label", "label", "skip", "undo", "wait"), { maxLength: 60, size: "max" });
  await fc.assert(
    fc.asyncProperty(keys, async (pressed) => {
      const stored = new Map();
      const queue = reviewerOf(stored);
      for (const key of [...pressed, "wait"]) {
        if (key === "wait") await setImmediate();
        else if (key === "undo") queue.undo();
        else queue.advance(key === "label" ? true : undefined);
      }
      const labelled = queue.steps.filter(({ value }) => value).map(({ item }) => item.id);
      expect([...stored.keys()].sort()).toEqual(labelled.sort());
      for (; queue.items.length > 0; await setImmediate()) queue.advance(true);
      expect(queue.steps.map(({ item }) => item)).toEqual(ALL);
    }),
    { seed: 1 },
  );
});

it("brings an item back after the next when somebody labelled it first, and keeps it random once that is settled", async () => {
  const stored = new Map();
  const [first, second] = [reviewerOf(stored, { random: true }), reviewerOf(stored)];
  await press(first, "a");
  await press(second, "b");
  expect(stored.get("0")).toMatchObject({ value: "a", random: true });
  expect(second.items.slice(0, 2)).toMatchObject([
    { id: "1" },
    { id: "0", label: { value: "a" }, conflict: { mine: "b" } },
  ]);
  await press(second, undefined);
  await press(second, "b");
  expect(stored.get("0")).toMatchObject({ value: "b", random: true });
  await press(second, "undo");
  expect(stored.get("0")).toMatchObject({ value: "a", random: true });
});

it("undoes only its own label, also where two agreed", async () => {
  const stored = new Map();
  const [first, second] = [reviewerOf(stored), reviewerOf(stored)];
  await press(first, "a");
  await press(second, "a");
  await press(first, "undo");
  expect([stored.get("0").value, first.items[0].conflict]).toEqual(["a", { mine: undefined }]);
  await press(second, "undo");
  expect(stored.get("0").value).toBe("a");
});
