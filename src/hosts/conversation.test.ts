import { readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { NUDGE_TEXT } from "../nudge/wording.js";
import { claudeRow, geminiRow, REPLY, REQUEST, SESSIONS } from "./fixtures/stops.js";
import { HOSTS } from "./hosts.js";
import { typedPart } from "./typed.js";

const read = (host, payload) => HOSTS.find(({ name }) => name === host).dialect.read(payload);
const afterOldTurn = (host) => SESSIONS[host]().user("An old task.").call("old", {}).agent("Done.");
const stopOf = (host, session) => read(host, session.agent(REPLY).stop());

const NOTES = [
  "<system-reminder>\nA file changed.\n</system-reminder>",
  "<ide_opened_file>a.ts is open.</ide_opened_file>",
  "<ide_selection>Lines 1 to 2:\n<b>private</b></ide_selection>\nprivate</ide_selection>",
  "<hook_context>It is late.</hook_context>",
  '<file name="a.ts">\nprivate\n</file>',
  "[Image #1]",
];

describe("what the user typed", () => {
  it("is what is left between the notes", () => {
    const words = fc.constantFrom(
      "yes",
      "Fix <b>this</b>, then wait.",
      "Why is <system-reminder> shown?\nDon't commit.",
    );
    fc.assert(
      fc.property(fc.shuffledSubarray(NOTES), fc.nat(NOTES.length), words, (notes, place, typed) => {
        expect(typedPart(notes.toSpliced(place, 0, typed).join("\n"))).toBe(typed);
      }),
      { seed: 17 },
    );
  });

  it.each([
    "# Context from my IDE setup:\n\n## Active selection of the file:\nprivate\n\n## My request for Codex:\nyes\n",
    "yes <system-reminder>A file changed.</system-reminder>",
    "yes\n<ide_selection>private, and cut short",
  ])("is yes in %j", (message) => expect(typedPart(message)).toBe("yes"));
});

describe.each(Object.keys(SESSIONS))("in %s", (host) => {
  it("a note neither drops the request nor hides a go-ahead", async () => {
    const session = afterOldTurn(host).user(`${NOTES[0]}\n${REQUEST}`).agent("Shall I?").user(`${NOTES[2]}\nyes`);
    expect((await stopOf(host, session)).requests).toEqual([REQUEST, "yes"]);
  });

  it("the request is found in a row of megabytes, behind megabytes of output", async () => {
    const session = afterOldTurn(host).user(REQUEST);
    session.rows.findLast((row) => JSON.stringify(row).includes(REQUEST)).picture = "A".repeat(3_000_000);
    session.tool("x".repeat(100_000));
    session.rows.push(...Array(90).fill(session.rows.at(-1)));
    expect((await stopOf(host, session)).requests).toEqual([REQUEST]);
  });

  it("a go-ahead whose request is not on record is not judged", async () => {
    expect((await stopOf(host, SESSIONS[host]().user("yes"))).skip).toBe("no_request");
  });

  it("the turn's calls are counted against its nudges, and its last to-do list is read", async () => {
    const todos = (...states) => ({ todos: states.map((status, index) => ({ content: `Item ${index}`, status })) });
    const session = afterOldTurn(host).user(REQUEST).call("TodoWrite", todos("pending", "pending"));
    session.call("shell", { command: "ls" }).agent("One.").feedback(NUDGE_TEXT).agent("Hm.").feedback("Lint failed.");
    session.call("edit", { file_path: "a.ts", text: "private" }).call("TodoWrite", todos("completed", "in_progress"));
    expect(await stopOf(host, session)).toMatchObject({
      calls: [
        { name: "TodoWrite", argument: "", afterNudge: 0 },
        { name: "shell", argument: "ls", afterNudge: 0 },
        { name: "edit", argument: "a.ts", afterNudge: 1 },
        { name: "TodoWrite", argument: "", afterNudge: 1 },
      ],
      todos: ["Item 1"],
    });
  });
});

it.each(Object.keys(SESSIONS))("an aside adds to the request in %s, in the same turn", async (host) => {
  const session = afterOldTurn(host).user(REQUEST).agent("Shall I?").user("yes");
  const before = await stopOf(host, session);
  expect(await stopOf(host, session.aside("use tabs"))).toMatchObject({
    turnId: before.turnId,
    requests: [`${REQUEST}\n\n[later] yes\n\n[later] use tabs`],
  });
});

it.each(["claude-code", "codex"])(
  "an earlier request does not stand in for one that %s has not written",
  async (host) => {
    const session = afterOldTurn(host);
    const before = readFileSync(session.state.path);
    const payload = session.user(REQUEST).agent(REPLY).stop();
    writeFileSync(session.state.path, before);
    expect(await read(host, payload)).toMatchObject({ requests: [], skip: "no_request" });
  },
);

it("the editor's context, which Gemini CLI records as a message, is not the request behind a go-ahead", async () => {
  const editor = geminiRow("user", [{ text: "Here is the user's editor context as a JSON object.\nprivate" }]);
  const session = SESSIONS["gemini-cli"]().user(REQUEST).agent("Shall I?").add(editor).user("yes");
  expect((await stopOf("gemini-cli", session)).requests).toEqual([REQUEST, "yes"]);
});

describe("in Claude Code", () => {
  it("a picture without words leaves no request, and a row of notes alone leaves it be", async () => {
    const picture = [{ type: "image" }, { type: "text", text: "[Image #1]" }];
    expect((await stopOf("claude-code", afterOldTurn("claude-code").user(picture))).skip).toBe("no_request");
    const noted = afterOldTurn("claude-code").user(REQUEST).add(claudeRow("user", NOTES[0]));
    expect((await stopOf("claude-code", noted)).requests).toEqual([REQUEST]);
  });

  it("tasks are open until their last update closes them", async () => {
    const session = SESSIONS["claude-code"]().user(REQUEST);
    for (const id of ["1", "2", "3"]) {
      const toolUseResult = { task: { id, subject: `Task ${id}` } };
      session.add(claudeRow("user", [{ type: "tool_result" }], { toolUseResult }));
    }
    session.call("TaskUpdate", { taskId: "2", status: "in_progress" });
    session.call("TaskUpdate", { taskId: "2", status: "completed" }).call("TaskUpdate", { taskId: "2", owner: "me" });
    expect((await stopOf("claude-code", session)).todos).toEqual(["Task 1", "Task 3"]);
  });
});
