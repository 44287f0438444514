import { TypeSafeClient } from "@typesafe-ai/sdk";
import { OpenAI } from "openai";
import { expect, it } from "vitest";
import { choice, decide, hostedModel, predicate, score } from "../../entries/index.js";
import { fakeEndpoint } from "./fixtures/servers.js";

const apiKey = "a-made-up-key";
const script = { late: 0.9, desk: { post: 0.7, other: 0.3 }, mood: [0.25, 0.75] };
const questions = {
  late: predicate("Is the parcel late?"),
  desk: choice("Which desk?", { post: "Parcels and letters", other: null }),
  mood: score("How upset?", ["calm", "furious"]),
};
const ticket = { subject: "Where is my parcel?", days: 9 };

function expectSameRequests([theirs, ours]) {
  const essentials = ({ method, path, body, headers }) => [
    method,
    path,
    body,
    headers.authorization,
    headers["content-type"],
  ];
  expect(essentials(ours)).toEqual(essentials(theirs));
}

it.each([ticket.subject, ticket])("asks and hears what TypeSafe's own client does about %j", async (input) => {
  const fake = await fakeEndpoint({ script, apiKey });
  const theirs = await new TypeSafeClient({ baseURL: fake.url, apiKey }).systemOne({
    state: input,
    questions: {
      late: { type: "noul", instructions: "Is the parcel late?" },
      desk: { type: "choice", instructions: "Which desk?", criteria: { post: "Parcels and letters", other: null } },
      mood: { type: "score", instructions: "How upset?", criteria: ["calm", "furious"] },
    },
  });
  const model = hostedModel({ provider: "typesafe", endpoint: fake.endpoints.systemone, model: "jev-latest", apiKey });
  const { answers, raw } = await decide({ input, questions, model });

  expectSameRequests(fake.requests);
  expect(raw).toEqual([theirs]);
  expect(answers.late.probability).toBe(theirs.answers.late.noul);
  expect(answers.desk).toEqual(theirs.answers.desk);
  const { level, ...onTheWire } = answers.mood;
  expect(level).toBe("furious");
  expect(theirs.answers.mood).toMatchObject({ ...onTheWire, probabilities: { ...onTheWire.probabilities } });
});

it.each([
  [ticket.subject, ticket.subject],
  [ticket, [{ role: "user", content: [{ type: "input_json", data: ticket }] }]],
])("asks and hears what OpenAI's own client does about %j", async (input, theirInput) => {
  const fake = await fakeEndpoint({ script, apiKey });
  const choices = [{ value: "post", description: "Parcels and letters" }, { value: "other" }];
  const theirs = await new OpenAI({ baseURL: `${fake.url}/v1`, apiKey }).decisions.create({
    model: "gpt-6-luna",
    input: theirInput,
    questions: [
      { type: "predicate", name: "late", instructions: "Is the parcel late?" },
      { type: "choice", name: "desk", instructions: "Which desk?", choices },
      { type: "score", name: "mood", instructions: "How upset?", levels: [{ label: "calm" }, { label: "furious" }] },
    ],
  });
  const model = hostedModel({ endpoint: fake.endpoints.decisions, model: "gpt-6-luna", apiKey });
  const { answers, raw } = await decide({ input, questions, model });

  expectSameRequests(fake.requests);
  expect(raw).toEqual([theirs]);
  const [late, desk, mood] = theirs.answers;
  const listed = (probabilities) => Object.values(probabilities).map((probability) => ({ probability }));
  expect(late.probability).toBe(answers.late.probability);
  expect(desk).toMatchObject({ ...answers.desk, probabilities: listed(answers.desk.probabilities) });
  const { level, ...onTheWire } = answers.mood;
  expect(level).toBe("furious");
  expect(mood).toMatchObject({ ...onTheWire, probabilities: listed(onTheWire.probabilities) });
});
