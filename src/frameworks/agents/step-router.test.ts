import { expect, it } from "vitest";
import { scriptedModel } from "../../testing/scripted-model.js";
import { stepRouter } from "./step-router.js";

const routes = { easy: { model: "small" }, hard: { description: "Needs thought", model: "large" } };
const routerWith = (options) =>
  stepRouter({ instructions: "How hard?", routes, ...options }, ({ role, content }) => [{ role, text: content }]);
const step = { messages: [{ role: "user", content: "Prove it." }] };

it("asks once in a run, and again in another run of the same messages", async () => {
  const model = scriptedModel([{ route: "hard" }, { route: "easy" }]);
  const [routeFor, run] = [routerWith({ model }), {}];
  const later = { messages: [...step.messages, { role: "assistant", content: "Thinking." }] };
  const picked = [await routeFor(step, run), await routeFor(later, run), await routeFor(step, {})];
  expect(picked).toEqual([routes.hard, routes.hard, routes.easy]);
  expect(model.calls[0].questions.route.options).toEqual({ easy: null, hard: "Needs thought" });
});

it("takes onError for a state that cannot be read, and fails without one", async () => {
  const options = { model: scriptedModel(), state: () => "", onDecision() {} };
  expect(await routerWith({ ...options, onError: "hard" })(step, {})).toBe(routes.hard);
  await expect(routerWith(options)(step, {})).rejects.toThrow("input is empty");
});

it.each([
  [{ routes: undefined }, "there are no routes"],
  [{ routes: { easy: "Simple" } }, 'the route "easy" is not an object'],
  [{ routes: { easy: { tool: [] } } }, 'Did you mean "tools"?'],
  [{ routes: { easy: { tools: "search" } } }, "not a list"],
  [{ fallback: "herd" }, 'Did you mean "hard"?'],
  [{ minConfidence: 0.5 }, "no fallback"],
  [{ instruction: "How hard?" }, "unknown member"],
])("refuses the options %j when it is made", (options, message) => {
  expect(() => routerWith(options)).toThrow(message);
});
