import type { ModelResult } from "../core/model.js";
import type { WireName } from "../settings/providers.js";
import { readDecisionsRequest } from "./decisions-server.js";
import type { IncomingRequest } from "./server.js";
import { readSystemOneRequest } from "./systemone-server.js";

export const WIRE_SERVERS = {
  systemone: { read: readSystemOneRequest, idHeader: "x-typesafe-request-id" },
  decisions: { read: readDecisionsRequest, idHeader: "x-request-id" },
};

/**
 * A wire's reply with the decision's id as its request id. Neither wire has a place for sources or warnings, but the
 * clients of both pass over members that they do not know.
 */
export function resultReply(
  wire: WireName,
  { reply, sources }: IncomingRequest,
  result: ModelResult,
  model?: string,
): { headers: Record<string, string>; body: object } {
  const { id, warnings } = result;
  return {
    headers: { [WIRE_SERVERS[wire].idHeader]: id },
    body: { ...reply(result, model), sources: sources(result), ...(warnings.length > 0 && { warnings }) },
  };
}
