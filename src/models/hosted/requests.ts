import { DecisionModelError } from "../../core/errors.js";
import type { DecisionRequest } from "../../core/model.js";
import type { Question } from "../../core/questions.js";
import { quote } from "../../core/suggest.js";
import type { Endpoint } from "../../settings/endpoint.js";
import type { WireName } from "../../settings/providers.js";
import type { WireClient } from "../../wire/client.js";
import { decisionsClient } from "../../wire/decisions-client.js";
import { systemOneClient } from "../../wire/systemone-client.js";
import { type Renamed, wellFormedJson, wireNames } from "./wire-names.js";

export const WIRES: Record<WireName, WireClient> = { systemone: systemOneClient, decisions: decisionsClient };

/** One request as it goes out, but for the key. */
export interface Prepared extends Renamed {
  url: string;
  body: string;
}

function checkLimits({ id, preset: { limits } }: Endpoint, name: string, question: Question): void {
  if (question.type === "predicate") return;
  const [what, count, fix] =
    question.type === "choice"
      ? (["options", Object.keys(question.options).length, "Choose a group first"] as const)
      : (["levels", question.levels.length, "Use a coarser scale"] as const);
  if (count <= limits[what]) return;
  throw new DecisionModelError(
    `question ${quote(name)} has ${count} ${what}, over the limit of ${limits[what]} for ${id}\n${fix}, or use another model.`,
    { kind: "invalid_request" },
  );
}

/** The requests that ask these questions: more than one when the host takes fewer at a time. */
export function* prepare(
  endpoint: Endpoint,
  url: string,
  { input, questions }: DecisionRequest,
  unnamed?: boolean,
): Generator<Prepared> {
  const { preset, model, wire } = endpoint;
  const asked = Object.entries(questions);
  for (const [name, question] of asked) checkLimits(endpoint, name, question);
  const options = { unnamed, bothSides: preset.bothSides, textOnly: preset.textOnly };
  for (let start = 0; start < asked.length; start += preset.limits.questions) {
    const renamed = wireNames(asked.slice(start, start + preset.limits.questions), preset.questionNames);
    const body = WIRES[wire].writeRequest(model, { input, questions: renamed.questions }, options);
    const routed = preset.route?.(url, model ?? "", body) ?? { url, body };
    yield { ...renamed, url: routed.url, body: wellFormedJson(routed.body) };
  }
}
