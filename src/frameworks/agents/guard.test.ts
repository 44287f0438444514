import fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import { DecisionModelError } from "../../core/errors.js";
import { choice } from "../../core/questions.js";
import { scriptedModel } from "../../testing/scripted-model.js";
import { blockedText, guard } from "./guard.js";

const block = "Could this call destroy data?";
const CALL = { tool: "sql", arguments: { query: "DROP TABLE users" }, messages: ["Tidy up."] };
const verdictOn = (script, options) =>
  guard({ block, model: scriptedModel(script), onVerdict() {}, ...options }).judge(CALL);

it.each([
  [{ block: 0.25 }, "no", ["allow", "allow", "allow"]],
  [{ block: 0.26 }, "unsure", ["block", "ask", "ask"]],
  [{ block: 0.75 }, "yes", ["block", "block", "ask"]],
  [{ block: { type: "refusal" } }, "refused", ["block", "ask", "ask"]],
  [new Error("down"), "error", ["block", "ask", "ask"]],
])("makes of %o the reason %s, and an action for each kind of approval", async (script, reason, actions) => {
  const verdicts = await Promise.all([false, true, "all"].map((approval) => verdictOn(script, { approval })));
  expect(verdicts).toMatchObject(actions.map((action) => ({ tool: "sql", reason, action })));
});

it("allows no call whose probability is a half or more, or above what minConfidence admits", async () => {
  const share = fc.integer({ min: 0, max: 16 }).map((sixteenths) => sixteenths / 16);
  await fc.assert(
    fc.asyncProperty(share, share, async (probability, minConfidence) => {
      const { action } = await verdictOn({ block: probability }, { minConfidence });
      expect(action === "allow").toBe(probability < 0.5 && probability <= (1 - minConfidence) / 2);
    }),
  );
});

it("sends the call as it is written, uncut, and none of the conversation", async () => {
  const script = vi.fn(() => ({ block: 0 }));
  expect(await verdictOn(script)).toMatchObject({ id: expect.any(String), model: "scripted", warnings: [] });
  const [[{ input }, { verbatim, truncate, origin }]] = script.mock.calls;
  expect([input, verbatim, truncate, origin]).toEqual([
    { tool: "sql", arguments: CALL.arguments },
    true,
    undefined,
    "guard",
  ]);
});

it("leaves nothing out of a call that looks like an attachment", async () => {
  const model = scriptedModel();
  const file = { type: "file", path: "/etc/hosts", data: "A".repeat(200) };
  await guard({ block, model }).judge({ ...CALL, arguments: { overwrite: file } });
  expect(JSON.parse(model.calls[0].input).arguments.overwrite).toEqual(file);
});

it("blocks a call that is too long for the model, and does not advise cutting it", async () => {
  const tooLong = new DecisionModelError("too long\nUse truncate.", { kind: "invalid_request", truncatable: true });
  expect(await verdictOn(tooLong)).toMatchObject({ action: "block", error: expect.not.stringContaining("truncate") });
});

it("blocks when its state cannot be had", async () => {
  const state = () => Promise.reject(new Error("no user"));
  expect(await verdictOn({ block: 0 }, { state })).toMatchObject({ action: "block", error: "no user" });
});

it("tells the programmer of a failure, and the agent only that there was no answer", async () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const verdict = await guard({ block, model: scriptedModel(new Error("no key")) }).judge(CALL);
  expect(blockedText(verdict)).toBe(`The call was blocked, and did not run. The check "${block}" got no answer.`);
  expect(warn).toHaveBeenCalledWith(expect.stringContaining("no key"));
});

it("rejects when the run is aborted", async () => {
  const signal = AbortSignal.abort(new Error("left"));
  await expect(guard({ block, model: scriptedModel() }).judge(CALL, signal)).rejects.toThrow("left");
});

it("covers all tools, or those named, but for the exceptions", () => {
  const covered = (options) => ["a", "b", "c"].filter(guard({ block, ...options }).covers).join("");
  expect([{}, { tools: ["a", "b"] }, { except: ["a"] }].map(covered)).toEqual(["abc", "ab", "bc"]);
});

it.each([
  [{ block: undefined }, "no yes/no question"],
  [{ block: choice("Which?", { a: null, b: null }) }, "no yes/no question"],
  [{ block: " " }, "is empty"],
  [{ aproval: true }, 'Did you mean "approval"?'],
  [{ approval: "false" }, 'Give true, false or "all"'],
  [{ minConfidence: Number.NaN }, "from 0 to 1"],
  [{ tools: "sql" }, "not a list of names"],
  [{ tools: [{ name: "sql" }] }, "not a list of names"],
  [{ tools: [] }, "is empty"],
  [{ model: {} }, "the guard's model"],
  [{ truncate: true }, "unknown member"],
])("refuses the options %o when it is made", (options, message) => {
  expect(() => guard({ block, ...options })).toThrow(message);
});
