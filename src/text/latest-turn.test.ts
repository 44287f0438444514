import { AIMessage, HumanMessage, mapChatMessagesToStoredMessages, ToolMessage } from "@langchain/core/messages";
import fc from "fast-check";
import { expect, it } from "vitest";
import { isMarked, markLatestTurn } from "./latest-turn.js";

const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });
const mark = (state) => markLatestTurn(state).input;
const [asked, told, next] = ["Where is order 7?", "It is late.", "Refund it."];
const text = (words, type = "text") => [{ type, text: words }];

const langchain = [
  new HumanMessage(asked),
  new AIMessage({ content: "", tool_calls: [{ id: "c", name: "track", args: { order: 7 } }] }),
  new ToolMessage({ content: "at the depot", tool_call_id: "c" }),
  new AIMessage(told),
  new HumanMessage({ content: text(next) }),
];
const call = { toolCallId: "c", toolName: "track" };

it.each(
  Object.entries({
    "OpenAI's chat": [
      user(asked),
      {
        ...assistant(null),
        tool_calls: [{ id: "c", type: "function", function: { name: "track", arguments: '{"order":7}' } }],
      },
      { role: "tool", tool_call_id: "c", content: "at the depot" },
      assistant(told),
      user(text(next)),
    ],
    "OpenAI's Responses": [
      user(asked),
      { type: "reasoning", id: "r", summary: [] },
      { type: "function_call", call_id: "c", name: "track", arguments: '{"order":7}' },
      { type: "function_call_output", call_id: "c", output: "at the depot" },
      { type: "message", ...assistant(text(told, "output_text")) },
      { type: "message", ...user(text(next, "input_text")) },
    ],
    "the AI SDK's model": [
      user(asked),
      assistant([...text("Hm.", "reasoning"), { type: "tool-call", ...call, input: { order: 7 } }]),
      { role: "tool", content: [{ type: "tool-result", ...call, output: { type: "text", value: "at the depot" } }] },
      assistant(text(told)),
      user(text(next)),
    ],
    "the AI SDK's UI": [
      { id: "1", role: "user", parts: text(asked) },
      {
        id: "2",
        role: "assistant",
        parts: [
          { type: "step-start" },
          {
            type: "tool-track",
            toolCallId: "c",
            state: "output-available",
            input: { order: 7 },
            output: "at the depot",
          },
          ...text(told),
        ],
      },
      { id: "3", role: "user", parts: text(next) },
    ],
    "LangChain's": langchain,
    "LangChain's serialised": JSON.parse(JSON.stringify(langchain)),
    "LangChain's stored": mapChatMessagesToStoredMessages(langchain),
    "LangGraph's API": mapChatMessagesToStoredMessages(langchain).map(({ type, data }) => ({ type, ...data })),
  }),
)("marks the latest user turn of %s messages", (_, messages) => {
  const earlier = [user(asked), assistant('track({"order":7})'), { role: "tool", content: "at the depot" }];
  const expected = { earlier: [...earlier, assistant(told)], latest: user(next) };
  expect(mark(messages)).toEqual(expected);
  expect(mark({ messages })).toEqual(expected);
});

it("keeps the rest of the state and what was said since, but no stored decision", () => {
  const decision = { type: "sayso.decision", route: "billing" };
  expect(mark({ plan: "gold", decision, chat: [["human", asked], assistant(told)] })).toEqual({
    context: { plan: "gold" },
    earlier: [],
    latest: user(asked),
    after: [assistant(told)],
  });
});

it("takes no tool's result for a user's turn", () => {
  const result = user([{ type: "tool_result", tool_use_id: "c", content: text("at the depot") }]);
  expect(mark([user(asked), result])).toMatchObject({ latest: user(asked), after: [{ role: "tool" }] });
});

it("takes a new turn that the state keeps apart from its history", () => {
  const history = [user(asked), assistant(told)];
  expect(mark({ history, question: next })).toEqual({ earlier: history, latest: user(next) });
});

it("leaves attachments out, and says so", () => {
  const { input, warnings } = markLatestTurn([user([...text(asked), { type: "image", image: "https://a.example/i" }])]);
  expect([input.latest, warnings]).toEqual([user(asked), [expect.stringContaining("an attachment was left out")]]);
});

it("keeps the latest turn whole, and the most recent of very many others", () => {
  const turns = Array.from({ length: 20_000 }, (_, index) => (index % 2 ? assistant : user)(`Turn ${index}.`));
  const { earlier, latest } = mark([...turns, user(next.repeat(5000))]);
  expect(latest).toEqual(user(next.repeat(5000)));
  expect(earlier).toEqual(turns.slice(-earlier.length));
  expect(earlier.length).toBeGreaterThan(1000);
  expect(earlier.length).toBeLessThan(3000);
});

it.each([["a text"], [[{ role: "user", name: "Ada" }]], [[assistant(told)]], [{ messages: [], body: asked }]])(
  "leaves %j as it is",
  (state) => expect(mark(state)).toEqual(state),
);

it("marks any JSON content, and marks nothing twice", () => {
  const message = fc.record({ role: fc.constantFrom("user", "assistant", "tool"), content: fc.jsonValue() });
  const holds = (messages) => {
    const once = mark([user(asked), ...messages]);
    expect(isMarked(once)).toBe(true);
    expect(mark(once)).toEqual(once);
  };
  fc.assert(fc.property(fc.array(message), holds), { seed: 1, numRuns: 100 });
});
