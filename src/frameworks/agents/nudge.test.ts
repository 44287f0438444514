import { expect, it, vi } from "vitest";
import { NUDGE_TEXT } from "../../nudge/wording.js";
import { scriptedModel } from "../../testing/scripted-model.js";
import { nudger, stopIn } from "./nudge.js";

const user = (text) => ({ role: "user", text });
const agent = (text, ...commands) => ({
  role: "assistant",
  text,
  calls: commands.map((command) => ({ name: "bash", input: { command } })),
});
const EARLIER = [user("Fix the tests"), agent("", "ls"), agent("One is left."), user(NUDGE_TEXT), agent("Shall I?")];

it("counts only the nudges and calls of the latest turn, and looks past a go-ahead for the request", () => {
  const turn = [
    user("yes"),
    agent("", "cat a"),
    agent("Next b."),
    user(NUDGE_TEXT),
    agent("", "cat b"),
    agent("Done."),
  ];
  expect(stopIn([...EARLIER, ...turn])).toEqual({
    request: "Fix the tests\n\n[later] yes",
    reply: "Done.",
    nudges: ["Next b."],
    calls: [
      { name: "bash", argument: "cat a", afterNudge: 0 },
      { name: "bash", argument: "cat b", afterNudge: 1 },
    ],
  });
});

it("takes no earlier request for a message without words", () => {
  expect(stopIn([...EARLIER, user(""), agent("Next I'll look.")]).request).toBe("");
});

it("has the judge read a stop verbatim, and asks it nothing when the run has no room", async () => {
  const script = vi.fn(() => ({ nudge: 1, waiting: 0 }));
  const { shouldNudge } = nudger({ model: scriptedModel(script) });
  const conversation = [user("Fix the <b> tags"), agent("Next I'll fix them.")];
  expect([await shouldNudge(conversation, {}), await shouldNudge(conversation, { room: false })]).toEqual([
    true,
    false,
  ]);
  expect(script.mock.calls).toMatchObject([[{}, { verbatim: true }]]);
});

it("refuses a misspelt option when it is made", () => {
  expect(() => nudger({ maxPerTurns: 1 })).toThrow('Did you mean "maxPerTurn"?');
});
