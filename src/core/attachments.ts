// What is an image, a recording or a file in a program's data, as the AI SDK, LangChain, MCP and the vendors spell it.
import { isRecord } from "./records.js";

const PART_TYPE = /^(?:input_|reasoning-)?(?:image|audio|video|file|document|media|text-plain)(?:[-_]|$)/;
const DATA_URL = /^data:[^\s,]{0,200};base64,\S*$/i;
const BASE64 = /^[\w+/-]{128}/;

export const isBytes = (value: unknown): boolean =>
  ArrayBuffer.isView(value) ||
  /^\[object (?:ArrayBuffer|SharedArrayBuffer|Blob|File)\]$/.test(Object.prototype.toString.call(value));

/**
 * `{type: "file"}` may as well be the user's own record, of a folder's listing say. So it is an attachment only in a
 * message's content, or when it holds base64.
 */
export function isAttachment(value: unknown, inMessage: boolean): boolean {
  if (typeof value === "string") return DATA_URL.test(value);
  if (value instanceof URL) return value.protocol === "data:";
  if (!isRecord(value)) return false;
  const { type, data, image, source } = value;
  if (isBytes(value) || (type === "Buffer" && Array.isArray(data))) return true;
  if (typeof type !== "string" || !PART_TYPE.test(type)) return false;
  const held = [data, image, isRecord(data) && data.data, isRecord(source) && source.data];
  return inMessage || held.some((each) => typeof each === "string" && BASE64.test(each));
}
