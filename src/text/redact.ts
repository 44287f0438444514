/** Where a secret starts and ends in a text. */
type Span = readonly [start: number, end: number];

/** The part of secretlint's rule interface that its scanners use. Its own runner takes longer to load than Node. */
interface Scanner {
  meta: { id: string };
  create(
    context: { createTranslator(): () => void; report(finding: { range: Span }): void },
    options: { enableIDScanRule: boolean },
  ): { file?(source: { content: string; filePath: string; ext: string }): void | Promise<void> };
}

const SECRET_NAME = "pass(?:word|wd|phrase)|pwd|secret|credentials?|token|(?:api|access|private|secret|auth)[ _-]?key";
const VALUE = String.raw`"[^"\n]{1,256}"|'[^'\n]{1,256}'|[^\s"'\x60]{4,}`;

/**
 * What secretlint leaves alone: secrets of no vendor, and keys of an unexpected length. The group that matched is the secret. Every
 * repetition that can fail is bounded or starts at a word's edge, so the time is linear.
 */
const SHAPES: readonly RegExp[] = [
  /(-----BEGIN [A-Z ]{0,24}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]{0,40}-----|$))/dg,
  /:\/\/[^\s:/@]{0,256}:([^\s/]{1,256})@/dg,
  /\b(?:authorization["']?\s{0,4}[:=]\s{0,4}["']?(?:basic|bearer|token) +([^\s"']+)|bearer +((?=\S{0,15}\d)[\w.~+/=-]{8,}))/dgi,
  /(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|[sr]k[-_](?=[\w-]{0,40}\d|[\w-]{32})[\w-]{12,})/dg,
  /\b((?:glpat-|hf_|gsk_|xai-|AIza|gh[pousr]_)(?=[a-z_-]{0,40}[A-Z\d])[\w-]{20,})/dg,
  new RegExp(String.raw`(?:${SECRET_NAME}|_key|_pass)["'\x60*]{0,3} {0,4}(?:=>|:=|=(?!=)) {0,4}\x60?(${VALUE})`, "dgi"),
  new RegExp(`--(?:${SECRET_NAME}) (?!-)(${VALUE})`, "dgi"),
  // After a colon or "is", a plain word is more often prose: "the token is expired".
  new RegExp(
    String.raw`(?:${SECRET_NAME})(?:["'\x60*]{0,3}:\*{0,2} {0,4}| is )\x60?(?=["']|\S{0,40}(?:\d|[_!@#$%^&+=-]\w))(${VALUE})`,
    "dgi",
  ),
  /pass(?:word|wd|phrase)["']?: {0,4}([a-z]{4,64}\d?)(?=$|[\n,;])/dgi,
];

/** Each of the shapes holds one of these, and compiling them all takes a hook a few milliseconds. */
const MAY_HAVE_A_SHAPE =
  /pass|pwd|secret|credential|token|key|bearer|authorization|:\/\/|eyJ|\b(?:[sr]k[-_]|glpat-|hf_|gsk_|xai-|AIza|gh._)/i;

/** Each secret that the library knows holds one of these. Most texts do not, and so most hooks never load it. */
const MAY_BE_A_VENDORS =
  /(?=[A-Za-z]{0,19}\d)[A-Za-z\d]{20}|[A-Z]{20}|[_/-][A-Za-z]{24}|\w{40}|\b(?:xox\w-|xapp-|sk-|SG\.|ops_)|_authToken|:\/\/\S{0,512}@|hooks\.slack/;

const LONG_WORD = /[\w+/=-]{24,}/g;

/** Whether a run of letters and digits switches between digits, capitals and small letters more than a name does. */
function looksRandom(run: string): boolean {
  // Commit hashes and UUIDs, which are everywhere in an agent's replies, have letters of one case.
  if (![/\d/, /[A-Z]/, /[a-z]/].every((kind) => kind.test(run))) return false;
  return (run.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.length ?? 0) > run.length / 3.2;
}

function shapedSecrets(text: string): Span[] {
  const named = (MAY_HAVE_A_SHAPE.test(text) ? SHAPES : []).flatMap((shape) =>
    [...text.matchAll(shape)].flatMap((match) => match.indices?.slice(1).filter((span) => span !== undefined) ?? []),
  );
  const random = [...text.matchAll(LONG_WORD)].filter(([word]) => word.match(/[A-Za-z\d]{14,}/g)?.some(looksRandom));
  return [...named, ...random.map(({ 0: word, index }): Span => [index, index + word.length])];
}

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

/** The text with `[REDACTED]` in place of each key, token and password that is recognised. */
export async function redact(text: string): Promise<string> {
  const spans = [...shapedSecrets(text), ...(await vendorSecrets(text))].sort((a, b) => a[0] - b[0]);
  let clean = "";
  let done = 0;
  for (const [start, end] of spans) {
    if (start > done || clean === "") clean += `${text.slice(done, start)}[REDACTED]`;
    done = Math.max(done, end);
  }
  return clean + text.slice(done);
}
