import { checkSwitch } from "./check-questions.js";
import { InvalidRequestError, messageOf } from "./errors.js";
import { LIMITS } from "./limits.js";
import type { CallOptions } from "./model.js";
import { isRecord } from "./records.js";
import { quote } from "./suggest.js";
import { isOverBytes } from "./utf8.js";

const SWITCHES = ["truncate", "verbatim", "journal"] as const;

/** The options of a call that a program may give. */
export const CALL_MEMBERS = ["signal", "origin", ...SWITCHES, "metadata", "headers"] as const;

export type GivenCallOptions = Pick<CallOptions, (typeof CALL_MEMBERS)[number]>;

/** RFC 9110's token, and the values that every runtime sends as they are. */
const HEADER = { name: /^[\w!#$%&'*+.^`|~-]+$/, value: /^[\t -~]*$/ };
const KEY_HEADERS = /^(authorization|x-goog-api-key)$/;
const TRANSPORT_HEADERS =
  /^(accept(-encoding)?|connection|content-(encoding|length|type)|expect|host|keep-alive|te|trailer|transfer-encoding|upgrade)$/;

function refuse(problem: string, fix: string): never {
  throw new InvalidRequestError(`${problem}\n${fix}`);
}

const isPlain = (value: unknown): value is Record<string, unknown> =>
  isRecord(value) && Object.prototype.toString.call(value) === "[object Object]";

/** A copy, so that what is recorded is what was given when the call began. */
function plainMetadata(metadata: unknown): Record<string, unknown> {
  const fix = 'Give a small JSON object, such as { user: "u_42" }.';
  let json: string;
  try {
    json = JSON.stringify(metadata, (name, value) => {
      if (!isRecord(value) || isPlain(value)) return value;
      throw new TypeError(`${name === "" ? "it" : quote(name)} is not a plain object`);
    });
  } catch (error) {
    refuse(`metadata is not JSON: ${messageOf(error).split("\n")[0]}`, fix);
  }
  if (!json?.startsWith("{")) refuse("metadata is not an object", fix);
  if (isOverBytes(json, LIMITS.metadataBytes)) {
    refuse(`metadata is over the limit of ${LIMITS.metadataBytes / 1024} KiB`, fix);
  }
  return JSON.parse(json);
}

/** With names in lower case. No message quotes a value, which may be a secret, nor a name that may hold one. */
function plainHeaders(headers: unknown): Record<string, string> {
  const fix = 'Give names and texts, such as { "x-request-id": "r_42" }.';
  if (!isPlain(headers)) refuse("headers is not a plain object", fix);
  const plain = new Map<string, string>();
  for (const [given, value] of Object.entries(headers)) {
    if (value === undefined) continue;
    if (!HEADER.name.test(given)) refuse("headers has a name that HTTP does not allow", fix);
    const name = given.toLowerCase();
    const place = `the header ${quote(name)}`;
    if (KEY_HEADERS.test(name)) refuse(`${place} is for the model's key`, "Give the key to hostedModel(), as apiKey.");
    if (TRANSPORT_HEADERS.test(name)) refuse(`${place} is set by sayso`, "Leave it out.");
    if (plain.has(name)) refuse(`${place} is given twice`, "Give it once: its case makes no difference.");
    if (typeof value !== "string") refuse(`${place} is not a string`, fix);
    if (!HEADER.value.test(value)) {
      refuse(`${place} is not one line of ASCII`, "Encode it, with encodeURIComponent() for one.");
    }
    plain.set(name, value.trim());
  }
  if ([...plain].flat().join("").length > LIMITS.headerBytes) {
    refuse(`headers is over the limit of ${LIMITS.headerBytes / 1024} KiB`, "Send less: servers refuse more.");
  }
  return Object.fromEntries(plain);
}

/** Throws `InvalidRequestError` for options that no call should have, and otherwise gives those to call with. */
export function checkCall<Options extends GivenCallOptions>(options: Options): Options {
  for (const name of SWITCHES) checkSwitch(options[name], name);
  const { metadata, headers } = options;
  return {
    ...options,
    ...(metadata !== undefined && { metadata: plainMetadata(metadata) }),
    ...(headers !== undefined && { headers: plainHeaders(headers) }),
  };
}
