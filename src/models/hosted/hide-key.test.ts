import { expect, it } from "vitest";
import { decide, hostedModel, predicate } from "../../entries/index.js";
import { failureOf, fakeEndpoint } from "./fixtures/servers.js";

const KEY = 'made/up+key"for\\this<test';

async function replied(response) {
  const fake = await fakeEndpoint({ respond: () => response });
  const model = hostedModel({ endpoint: fake.endpoints.systemone, wire: "systemone", model: "m", apiKey: KEY });
  return decide({ input: "text", questions: { a: predicate("Is it?") }, model });
}

it.each([
  ["/", "/"],
  ["/", "\\/"],
  ["+", "\\u002B"],
  ["<", "\\u003c"],
])("keeps a quoted key out of a result when the server writes %s as %s", async (character, spelling) => {
  const body = JSON.stringify({ model: `for ${KEY}`, answers: { a: { type: "noul", noul: 1 } } });
  const { sources, raw } = await replied({ body: body.replace(character, spelling) });
  expect([sources.a.model, raw[0].model]).toEqual(["for [key]", "for [key]"]);
});

it("passes on an error in plain text, without the key or a terminal's codes", async () => {
  const { message } = await failureOf(replied({ status: 500, body: `no model\u001b loaded for ${KEY}\n` }));
  expect(message).toContain("answered 500: no model loaded for [key]\n");
});
