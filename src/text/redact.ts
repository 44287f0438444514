import { isRecord } from "../core/records.js";
import { isSecretItem, type Span, secretMembers, shapedSecrets } from "./redact-rules.js";

/** The part of secretlint's rule interface that its scanners use. Its own runner takes longer to load than Node. */
interface Scanner {
  meta: { id: string };
  create(
    context: { createTranslator(): () => void; report(finding: { range: Span }): void },
    options: { enableIDScanRule: boolean },
  ): { file?(source: { content: string; filePath: string; ext: string }): void | Promise<void> };
}

/** Each secret that the library knows holds one of these. Most texts do not, and so most hooks never load it. */
const MAY_BE_A_VENDORS =
  /(?=[A-Za-z]{0,19}\d)[A-Za-z\d]{20}|[A-Z]{20}|[_/-][A-Za-z]{24}|\w{40}|\b(?:xox\w-|xapp-|sk-|SG\.|ops_)|_authToken|:\/\/\S{0,512}@|hooks\.slack/;

async function vendorSecrets(text: string): Promise<Span[]> {
  if (!MAY_BE_A_VENDORS.test(text)) return [];
  const { rules } = await import("@secretlint/secretlint-rule-preset-recommend");
  const spans: Span[] = [];
  const context = { createTranslator: () => () => {}, report: ({ range }: { range: Span }) => void spans.push(range) };
  // Filters are left out: a `secretlint-disable` in the text must not let a secret through.
  for (const rule of rules.filter((rule: Scanner) => !rule.meta.id.includes("filter"))) {
    await rule.create(context, { enableIDScanRule: true }).file?.({ content: text, filePath: "text", ext: "" });
  }
  return spans;
}

const REDACTED = "[REDACTED]";
const SEPARATOR = "\n\0\n";

/** Redacts several texts in one search, so that many short ones cost what one long one does. */
export async function redactAll(texts: readonly string[]): Promise<string[]> {
  const whole = texts.join(SEPARATOR);
  // The first is last, so that each is taken off the end.
  const spans = [...shapedSecrets(whole), ...(await vendorSecrets(whole))].sort((a, b) => b[0] - a[0]);
  let end = -SEPARATOR.length;
  return texts.map((text) => {
    let done = end + SEPARATOR.length;
    end = done + text.length;
    let clean = "";
    for (let span = spans.at(-1); span && span[0] < end; span = spans.at(-1)) {
      if (span[0] > done || (clean === "" && span[1] > done)) clean += whole.slice(done, span[0]) + REDACTED;
      done = Math.max(done, span[1]);
      // One that runs on belongs to the next text too.
      if (span[1] > end) break;
      spans.pop();
    }
    return clean === "" ? text : clean + whole.slice(done, end);
  });
}

/** The text with `[REDACTED]` in place of each key, token and password that is recognised. */
export const redact = async (text: string): Promise<string> => (await redactAll([text])).join("");

/** A text that is shorter than `-u a:b` holds no secret to speak of. */
const SHORTEST_SECRET = 6;

/** The value with `change` made to each text and name, and every text and number under a secret's name taken out. */
function mapTexts(value: unknown, change: (text: string) => string, isSecret = false): unknown {
  if (isSecret && (typeof value === "string" || typeof value === "number")) return REDACTED;
  if (typeof value === "string") return value.length < SHORTEST_SECRET ? value : change(value);
  if (Array.isArray(value)) return value.map((item, at) => mapTexts(item, change, isSecret || isSecretItem(value, at)));
  if (!isRecord(value)) return value;
  const names = Object.keys(value);
  const isSecretMember = secretMembers(value, names);
  let isChanged = false;
  const members = names.map((name) => {
    const member = [mapTexts(name, change), mapTexts(value[name], change, isSecret || isSecretMember(name))];
    isChanged ||= member[0] !== name || member[1] !== value[name];
    return member;
  });
  // Building a large object costs more than searching it.
  return isChanged ? Object.fromEntries(members) : value;
}

/** As `redact`, for plain JSON, which keeps its shape. There a name can be all that gives a secret away. */
export async function redactJson<Json>(json: Json): Promise<Json> {
  const texts: string[] = [];
  const masked = mapTexts(json, (text) => {
    texts.push(text);
    return text;
  });
  const clean = await redactAll(texts);
  let next = 0;
  // Only a number under a secret's name changes its type.
  return (clean.every((text, at) => text === texts[at]) ? masked : mapTexts(json, () => clean[next++] ?? "")) as Json;
}
