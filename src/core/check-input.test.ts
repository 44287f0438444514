import { AIMessage, HumanMessage } from "@langchain/core/messages";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { decide, predicate } from "../entries/index.js";
import { scriptedModel } from "../entries/testing.js";

const bytes = Buffer.alloc(200_000, 7);
const base64 = bytes.toString("base64");
const dataUrl = `data:image/png;base64,${base64}`;
const text = { type: "text", text: "Look" };
const LEFT_OUT = "an attachment was left out of the input: sayso reads text and JSON only";

/** What the model saw, and what the caller was told. */
async function asked(input) {
  const model = scriptedModel();
  const { warnings } = await decide({ input, questions: { urgent: predicate("Is it urgent?") }, model });
  return [model.calls[0].input, warnings];
}

describe("an attachment is left out, with a warning", () => {
  it.each([
    ["a Buffer", bytes],
    ["a Buffer that has been through JSON", bytes.toJSON()],
    ["a typed array", new Float32Array(9)],
    ["an ArrayBuffer", new ArrayBuffer(9)],
    ["a Blob", new Blob([bytes])],
    ["a File", new File([bytes], "scan.png")],
    ["a data URL", dataUrl],
    ["a data URL object", new URL(dataUrl)],
    ["an MCP image", { type: "image", mimeType: "image/png", data: base64 }],
    ["past the limit of an input", `data:video/mp4;base64,${base64.repeat(20)}`],
  ])("when it is %s", async (_, scan) => {
    expect(await asked({ subject: "Look", scan })).toEqual([{ subject: "Look" }, [LEFT_OUT]]);
  });

  const parts = [
    { type: "image", image: bytes },
    { type: "image", image: new URL("https://example.com/a.png") },
    { type: "file", mediaType: "application/pdf", data: base64 },
    { type: "file", mediaType: "image/png", url: dataUrl },
    { type: "image_url", image_url: { url: dataUrl } },
    { type: "image", source: { type: "base64", media_type: "image/png", data: base64 } },
    { type: "input_audio", input_audio: { data: base64, format: "wav" } },
  ];

  it.each(parts)("when it is a message's $type part (%#)", async (part) => {
    for (const key of ["content", "parts"]) {
      expect(await asked([{ role: "user", [key]: [text, part] }])).toEqual([
        [{ role: "user", [key]: [text] }],
        [LEFT_OUT],
      ]);
    }
    const message = new HumanMessage({ content: [text, part] });
    expect(await asked([message])).toEqual([[{ role: "user", content: "Look" }], [LEFT_OUT]]);
  });

  it("when a program asks a model directly", async () => {
    const model = scriptedModel();
    const { warnings } = await model.decide({ input: ["Look", bytes], questions: { urgent: predicate("Is it?") } });
    expect([model.calls[0].input, warnings]).toEqual([["Look"], [LEFT_OUT]]);
  });
});

it("gives an error's message, and nothing else that it holds", async () => {
  const error = Object.assign(new Error("disk full"), { toJSON: () => ({ authorization: "made-up" }) });
  expect(await asked({ step: 3, error })).toEqual([{ step: 3, error: "disk full" }, []]);
  expect(await asked(error)).toEqual(["disk full", []]);
});

it("gives a LangChain message's role, text and tool calls", async () => {
  const call = { name: "open", args: { type: "file", path: "a.txt" } };
  const [seen] = await asked(new AIMessage({ content: "On it", tool_calls: [{ ...call, id: "1" }] }));
  expect(seen).toEqual({ role: "assistant", content: "On it", toolCalls: [call] });
});

it.each([
  [
    {
      entries: [
        { type: "file", name: "a.txt" },
        { type: "video", url: "https://example.com/v", title: "Cats" },
      ],
    },
  ],
  [{ body: `data:image/png;base64,AAAA is what the page shows` }],
  ["data:text/html;base64,AAAA"],
  [{ sent: new Date(0), missing: undefined, list: [undefined, 1] }],
  [JSON.parse('{"__proto__": "text"}')],
])("reads the user's own %j as JSON has it", async (input) => {
  expect(await asked(input)).toEqual([JSON.parse(JSON.stringify(input)), []]);
});

it("leaves any JSON as it is", async () => {
  await fc.assert(
    fc.asyncProperty(fc.jsonValue(), async (value) => {
      expect(JSON.stringify(await asked([value]))).toBe(JSON.stringify([[value], []]));
    }),
    { seed: 1 },
  );
});

class Sealed {
  #text = "Help";
  read() {
    return this.#text;
  }
}
const doubling = Array.from({ length: 60 }).reduce((inner) => ({ left: inner, right: inner }), "x");

it.each([
  ["a Map", new Map([["a", 1]]), /^input is not JSON: it is a Map\nTurn it into/],
  ["a Set", { order: { tags: new Set(["a"]) } }, /"order.tags" is a Set/],
  ["a promise", { body: Promise.resolve("Help") }, /"body" is a Promise/],
  ["a function", { body: () => "Help" }, /"body" is a function/],
  ["NaN", { totals: [1, Number.NaN] }, /"totals.1" is NaN/],
  ["private fields alone", { mail: new Sealed() }, /"mail" is a Sealed with no public fields/],
  ["bytes alone", bytes, /^input is bytes\nDecode/],
  ["attachments alone", [{ role: "user", content: [{ type: "image", image: bytes }] }], /nothing but attachments/],
  ["one object many times over", doubling, /over the limit of 4 MiB/],
])("refuses %s", async (_, input, message) => {
  await expect(asked(input)).rejects.toMatchObject({
    name: "InvalidRequestError",
    message: expect.stringMatching(message),
  });
});
