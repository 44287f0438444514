// Each client asks the same three questions about the same 0.5 KB of text, and gives the probability of the first.
export const input = "The greenhouse pump has been silent since dawn, and the seedlings are drooping. ".repeat(6);
export const apiKey = "a-key-for-the-benchmark";
const [urgent, crew, harm] = ["Does this need attention today?", "Which crew should go?", "How much harm so far?"];
const crews = { irrigation: "Pumps, pipes and valves", electrical: "Power and wiring", other: null };
const levels = ["None", "Recoverable", "Crop lost"];

const systemOneQuestions = (yesNo) => ({
  urgent: { type: yesNo, instructions: urgent },
  crew: { type: "choice", instructions: crew, criteria: crews },
  harm: { type: "score", instructions: harm, criteria: levels },
});

export async function saysoQuestions() {
  const { choice, predicate, score } = await import("sayso");
  return { urgent: predicate(urgent), crew: choice(crew, crews), harm: score(harm, levels) };
}

async function sayso(modelFrom) {
  const library = await import("sayso");
  const { decide } = library;
  const model = modelFrom(library);
  const questions = await saysoQuestions();
  return async () => (await decide({ input, questions, model })).answers.urgent.probability;
}

async function aiSdk(loadModel) {
  const [{ experimental_decide: decide }, model] = await Promise.all([import("ai"), loadModel()]);
  const questions = systemOneQuestions("boolean");
  return async () => (await decide({ model, state: input, questions })).answers.urgent.probability;
}

export const CLIENTS = {
  // The settings file names the fake's System One endpoint.
  "sayso, System One": () => sayso(() => undefined),
  "sayso, Decisions": (url) =>
    sayso(({ hostedModel }) => hostedModel({ endpoint: `${url}/v1/decisions`, model: "gpt-6-luna", apiKey })),
  async "@typesafe-ai/sdk"(url) {
    const { TypeSafeClient } = await import("@typesafe-ai/sdk");
    const client = new TypeSafeClient({ baseURL: url, apiKey });
    const questions = systemOneQuestions("noul");
    return async () => (await client.systemOne({ state: input, questions })).answers.urgent.noul;
  },
  async openai(url) {
    const { OpenAI } = await import("openai");
    const client = new OpenAI({ baseURL: `${url}/v1`, apiKey });
    const choices = Object.entries(crews).map(([value, text]) => ({ value, description: text ?? undefined }));
    const questions = [
      { type: "predicate", name: "urgent", instructions: urgent },
      { type: "choice", name: "crew", instructions: crew, choices },
      { type: "score", name: "harm", instructions: harm, levels: levels.map((label) => ({ label })) },
    ];
    return async () =>
      (await client.decisions.create({ model: "gpt-6-luna", input, questions })).answers[0].probability;
  },
  "ai, TypeSafe": (url) =>
    aiSdk(async () =>
      (await import("@ai-sdk/typesafe-ai"))
        .createTypeSafeAi({ baseURL: `${url}/v1`, apiKey })
        .decisionModel("jev-latest"),
    ),
  "ai, OpenAI": (url) =>
    aiSdk(async () =>
      (await import("@ai-sdk/openai")).createOpenAI({ baseURL: `${url}/v1`, apiKey }).decisionModel("gpt-6-luna"),
    ),
};
