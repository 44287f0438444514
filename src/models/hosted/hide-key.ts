import type { CallOptions } from "../../core/model.js";
import type { Key } from "../../settings/endpoint.js";

/** A JSON text without the key, however its characters are escaped: PHP and Go escape some that need not be. */
export function jsonWithoutKey(json: string, { value }: Pick<Key, "value">): string {
  const spellings = [...value].map((character) => {
    const code = character.charCodeAt(0).toString(16);
    return String.raw`(?:${/["\\/]/.test(character) ? "\\\\?" : ""}\x${code}|\\u00${code})`;
  });
  return json.replace(new RegExp(spellings.join(""), "gi"), "[key]");
}

const RUN = 8;

/** An endpoint's words without the call's own headers, which may be secrets, as may the token in `Bearer TOKEN`. */
export const withoutHeaders = (text: string, headers: CallOptions["headers"] = {}): string =>
  Object.values(headers)
    .flatMap((value = "") => [value, ...value.split(/[\s;=]+/)])
    .filter((value) => value.length >= RUN)
    .reduce((rest, value) => jsonWithoutKey(rest, { value }), text);

/** An endpoint's words without the key, nor any part of it long enough to matter, nor a masked form of it. */
export function withoutKey(text: string, key: Key | undefined): string {
  if (!key) return text;
  const forms = [key.value, encodeURIComponent(key.value), JSON.stringify(key.value).slice(1, -1)];
  const length = Math.min(RUN, key.value.length);
  const characters = text.split("");
  for (let start = 0; start + length <= text.length; start++) {
    const run = text.slice(start, start + length);
    if (forms.some((form) => form.includes(run))) characters.fill("***", start, start + length);
  }
  return characters.join("").replace(/[\w-]*\*{3,}[\w*-]*/g, "[key]");
}
