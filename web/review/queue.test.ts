import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { expect, it } from "vitest";
import { ReviewQueue } from "./queue.js";

it("leaves the journal with just the labels that were not undone, and shows no item twice, however fast the keys come", async () => {
  const keys = fc.array(fc.constantFrom("label", "label", "skip", "undo", "wait"), { maxLength: 60, size: "max" });
  await fc.assert(
    fc.asyncProperty(keys, async (pressed) => {
      const all = Array.from({ length: 14 }, (_, at) => ({ id: String(at), questionId: 1, name: "q" }));
      const stored = new Set();
      const journal = {
        fetch: async (skip) => all.filter(({ id }) => !stored.has(id)).slice(skip, skip + 3),
        store: async ({ id, label }) => (label ? stored.add(id) : stored.delete(id)),
      };
      const queue = new ReviewQueue(journal, false, () => {});
      for (const key of [...pressed, "wait"]) {
        if (key === "wait") await setImmediate();
        else if (key === "undo") queue.undo();
        else queue.advance(key === "label" ? true : undefined);
      }
      expect([...stored].sort()).toEqual(
        queue.steps
          .filter(({ value }) => value)
          .map(({ item }) => item.id)
          .sort(),
      );
      for (; queue.items.length > 0; await setImmediate()) queue.advance(true);
      expect(queue.steps.map(({ item }) => item)).toEqual(all);
    }),
  );
});
