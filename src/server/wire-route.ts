import { ask, checkRequest } from "../core/ask.js";
import type { ModelResult } from "../core/model.js";
import type { WireName } from "../settings/providers.js";
import { readDecisionsRequest } from "../wire/decisions-server.js";
import { readSystemOneRequest } from "../wire/systemone-server.js";
import type { Menu } from "./served-models.js";

const WIRES = {
  systemone: { read: readSystemOneRequest, idHeader: "x-typesafe-request-id" },
  decisions: { read: readDecisionsRequest, idHeader: "x-request-id" },
};

/** Answers one request of a wire. The request id is the decision's id, by which the journal knows it. */
export async function answerOnWire(
  wire: WireName,
  body: unknown,
  { menu, signal, onResult }: { menu: Menu; signal: AbortSignal; onResult(result: ModelResult): void },
): Promise<Response> {
  const { read, idHeader } = WIRES[wire];
  const { model, request, unnamed, reply } = read(body);
  const checked = checkRequest(request);
  const result = await ask(await menu.pick(model), checked, { signal, origin: "server", unnamed });
  onResult(result);
  const { id, warnings } = result;
  // Neither wire has a place for warnings, and the clients of both pass over members that they do not know.
  const json = JSON.stringify(warnings.length > 0 ? { ...reply(result), warnings } : reply(result));
  return new Response(json, { headers: { "content-type": "application/json", [idHeader]: id } });
}
