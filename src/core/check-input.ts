import { isAttachment, isBytes } from "./attachments.js";
import { InvalidRequestError, messageOf } from "./errors.js";
import { LIMITS } from "./limits.js";
import type { Input } from "./questions.js";
import { isRecord } from "./records.js";
import { quote } from "./suggest.js";
import { isOverBytes } from "./utf8.js";

const FIX = "Give the text to judge, or a JSON object or array.";
const LANGCHAIN_MESSAGE = Symbol.for("langchain.message");
const ROLES: Record<string, string> = { human: "user", ai: "assistant" };

/** Members that only frame a message, and so leave nothing to judge when its attachments are gone. */
const FRAME = new Set<unknown>(["role", "type", "id"]);

function refuse(problem: string, fix = FIX): never {
  throw new InvalidRequestError(`input ${problem}\n${fix}`);
}

const refuseSize = (): never =>
  refuse(
    `is over the limit of ${LIMITS.inputBytes / 2 ** 20} MiB`,
    "Give the part that matters, or ask about it in pieces.",
  );

const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

/** What `value` is, if JSON would lose it: as `{}` or `null`, or without a trace. */
function lostInJson(value: unknown): string | undefined {
  if (typeof value === "number") return Number.isFinite(value) ? undefined : String(value);
  if (["function", "symbol", "bigint"].includes(typeof value)) return `a ${typeof value}`;
  if (!isRecord(value)) return undefined;
  if (tagOf(value) !== "Object") return `a ${tagOf(value)}`;
  const className = Object.getPrototypeOf(value)?.constructor?.name ?? "Object";
  return className !== "Object" && Object.keys(value).length === 0 ? `a ${className} with no public fields` : undefined;
}

/** One walk through an input, which copies what a model is to read. */
class PlainCopy {
  attachments = 0;
  holdsText = false;
  /** At most the size of the copy so far, so that a huge input is refused before it is all copied. */
  #size = 0;
  readonly #path: (string | number)[] = [];

  /** Undefined for what is left out. */
  of(given: unknown, inMessage = false): unknown {
    if (isAttachment(given, inMessage)) return void this.attachments++;
    const value = isRecord(given) ? this.#standIn(given) : given;
    const lost = lostInJson(value);
    if (lost) {
      const place = this.#path.length > 0 ? `${quote(this.#path.join("."))} is` : "it is";
      refuse(`is not JSON: ${place} ${lost}`, "Turn it into text, an object or an array, or leave it out.");
    }
    this.#size += typeof value === "string" ? value.length : 1;
    if (this.#size > LIMITS.inputBytes) refuseSize();
    if (typeof value !== "object" || value === null) {
      this.holdsText ||= value !== "" && value !== null && value !== undefined && !FRAME.has(this.#path.at(-1));
      return value;
    }
    if (this.#path.length >= LIMITS.inputDepth) {
      refuse(
        `is circular, or nested deeper than the limit of ${LIMITS.inputDepth} levels`,
        "Give only the part to judge.",
      );
    }
    if (Array.isArray(value)) {
      const items = Array.from(value, (item, index) => this.#member(index, item ?? null, inMessage));
      return items.filter((item) => item !== undefined);
    }
    const members = Object.entries(value).map(([name, member]) => {
      const areParts = "role" in value && (name === "content" || name === "parts") && Array.isArray(member);
      return [name, this.#member(name, member, areParts)];
    });
    return Object.fromEntries(members.filter(([, member]) => member !== undefined));
  }

  #member(key: string | number, value: unknown, inMessage: boolean): unknown {
    if (typeof key === "string") this.#size += key.length;
    this.#path.push(key);
    const copy = this.of(value, inMessage);
    this.#path.pop();
    return copy;
  }

  /** An error comes before `toJSON`, since an HTTP client's would give its request's headers too. */
  #standIn(value: Record<string, unknown>): unknown {
    if (value instanceof Error || tagOf(value) === "Error") return value.message || value.name;
    if (value instanceof Date && Number.isNaN(value.getTime())) return Number.NaN;
    if (!(LANGCHAIN_MESSAGE in value)) return typeof value.toJSON === "function" ? value.toJSON() : value;
    const { type, text, content, tool_calls: calls } = value as Record<string, unknown>;
    if (Array.isArray(content)) this.attachments += content.filter((part) => isAttachment(part, true)).length;
    const toolCalls = Array.isArray(calls) ? calls.map(({ name, args }) => ({ name, args })) : [];
    return { role: ROLES[String(type)] ?? type, content: text, ...(toolCalls.length > 0 && { toolCalls }) };
  }
}

function checkText(input: unknown): asserts input is Input {
  if (typeof input !== "string" && (typeof input !== "object" || input === null)) {
    refuse(`is ${input === undefined ? "missing" : input === null ? "null" : `a ${typeof input}`}`);
  }
  const text = typeof input === "string" ? input : JSON.stringify(input).replace(/^(?:\{\}|\[\])$/, "");
  if (isOverBytes(text, LIMITS.inputBytes)) refuseSize();
  if (text.trim() === "") refuse("is empty");
}

/**
 * The text or JSON that a model reads of a program's value. Attachments are left out, an error is its message, and a
 * LangChain message is its role, text and tool calls. Throws `InvalidRequestError` for what JSON cannot hold, and for
 * input that is empty or past the limits.
 */
export function plainInput(given: unknown): { input: Input; warnings: string[] } {
  if (isBytes(given)) refuse("is bytes", "Decode it to a string first.");
  const copy = new PlainCopy();
  let input = given;
  try {
    if (typeof given === "object") input = copy.of(given);
  } catch (error) {
    if (error instanceof InvalidRequestError) throw error;
    refuse(`is not JSON: ${messageOf(error)}`);
  }
  const { attachments, holdsText } = copy;
  if (attachments > 0 && !holdsText) refuse("holds nothing but attachments, and sayso reads text and JSON only");
  checkText(input);
  const leftOut = attachments === 1 ? "an attachment was" : `${attachments} attachments were`;
  return {
    input,
    warnings: attachments > 0 ? [`${leftOut} left out of the input: sayso reads text and JSON only`] : [],
  };
}
