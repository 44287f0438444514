// The secrets that secretlint leaves alone: those of no vendor, and keys of an unexpected length.
// Every repetition that can fail is bounded or starts at a word's edge, so the time is linear.

/** Where a secret starts and ends in a text. */
export type Span = readonly [start: number, end: number];

const r = String.raw;

/** The end of a name that announces a secret, even in prose. */
const SECRET_NAME = r`(?:pass(?:word|wd|phrase|code)|pwd|secret|credentials?|token|(?:api|access|private|secret|auth|signing|encryption|master|license)[ _-]?key)(?:[_-]?(?:value|string|hash|base|confirm(?:ation)?|\d))?`;
/** The same for the name of a member or a header, where more words can mean nothing else. */
const MEMBER_NAME = `(?:${SECRET_NAME}|(?:password|secret|api[ _-]?key)s|authorization|cookies?|(?:(?<![a-z])|(?<=db|user|admin|mail|card|basic))(?:auth|pass|pin|otp|cv[vc]))`;
const SECRET_FLAG = r`--[\w-]{0,32}?(?:${SECRET_NAME}|pass|cookie)`;
const USER_FLAG = "(?:-[a-z]{0,6}u|--(?:proxy-)?user)";
/** `name:password`, but not a URL, the `+%H:%M` of date or the `1000:1000` of Docker. */
const LOGIN = r`(?!\+|\d{1,5}:\d{1,5}(?![^\s"']))[^\s:"'(]{0,128}:(?!//)`;
/** In a pair such as `{"name": "password", "value": …}`, the members that give the name and the value. */
const [NAMING, VALUING] = ["(?:name|key|field|label|header|id|type)", "values?"];

/** A quote, also in JSON that is itself in a JSON string. */
const Q = r`\\{0,7}["']`;
/** Where a quoted or a bracketed value opens. `endOfValue` finds where it closes. */
const OPEN = `${Q}|[{[]`;
const VALUE = r`${OPEN}|[^\s"'\x60]{4,}`;
const MEMBER_VALUE = r`${OPEN}|(?!(?:true|false|null)\b|\\)[^\s\0"',}\]]+`;
const SPACE = r`(?:\s|\\{1,4}[nrt]){0,40}`;
/** What may stand between two members of one object or element. */
const BETWEEN = r`(?:[^{}<>\0]|\{[^{}\0]{0,160}\}){0,120}?`;
const IS = r`(?:${Q})?\s{0,4}[:=]${SPACE}`;
const NAMES_A_SECRET = r`${NAMING}${IS}(?:${Q})?[\w./ -]{0,64}?${MEMBER_NAME}(?:${Q}|(?=[,}\r\n]| value))`;
const COOKIE = r`expires=[^;\n]{0,40}?GMT|[^\s=;"']{1,256}(?:=(?:${Q}[^\s"']+["']|[^\s;"'\x60]*))?`;

const anyCase = (source: string): RegExp => new RegExp(source, "dgim");

/** The last group that matched is the secret. */
const SHAPES: readonly RegExp[] = [
  /(-----BEGIN [A-Z ]{0,24}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]{0,40}-----|(?=\n\0)|$))/dg,
  /:\/\/[^\s:/@]{0,256}:([^\s/]{1,256})@/dg,
  /(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|[sr]k[-_](?=[\w-]{0,40}\d|[\w-]{32})[\w-]{12,})/dg,
  /\b((?:glpat-|hf_|gsk_|xai-|AIza|gh[pousr]_)(?=[a-z_-]{0,40}[A-Z\d])[\w-]{20,})/dg,
  // Headers.
  anyCase(r`authorization${IS}(?:${Q})?(?:basic|bearer|token|api-?key) +([^\s"']+)`),
  anyCase(r`\bbearer +((?=\S{0,15}\d)[\w.~+/=-]{8,})`),
  anyCase(
    r`(?:cookies?\*{0,2}(?::\*{0,2}| ?=)|\s-b ) {0,4}(?:${Q}|\x60)?(?=[^\s=]{1,256}=)((?:${COOKIE})(?:(?:; ?|, (?=\w{1,256}=))(?:${COOKIE})){0,300})`,
  ),
  // Commands, as a line or as a list of arguments.
  anyCase(r`${SECRET_FLAG}(?: +|${Q},${SPACE})(?!-)(${VALUE})`),
  anyCase(r`(?<![^\s"'])${USER_FLAG}(?: +|=|${Q},${SPACE})?(?=(?:${Q})?${LOGIN})(${VALUE})`),
  /\b(?:(?:mysql|mariadb)\w{0,8} (?:[^\n]{0,120}? )?-p|(?:sshpass|(?:docker|podman|az|oc) login) (?:[^\n]{0,120}? )?-p ?|redis-cli (?:[^\n]{0,120}? )?-a )(["']|\S+)/dg,
  anyCase(r`\blogin \S{1,128}\s{1,8}password (\S+)$`),
  // A name and its value: in code, JSON, YAML and XML.
  anyCase(r`(?:${SECRET_NAME}|_key|_pass)(?:${Q}\]?|[\x60*]{0,3}) {0,4}(?:=>|:=|=(?!=)) {0,4}\x60?(${VALUE})`),
  anyCase(r`${MEMBER_NAME}${Q}\s{0,4}:${SPACE}(${MEMBER_VALUE})`),
  anyCase(r`^([ \t]{0,40})[\w.-]{0,64}?${MEMBER_NAME}:[ |>-]{0,4}\r?\n((?:\1[ \t].*\r?\n?){1,300})`),
  anyCase(r`pass(?:word|wd|phrase): {0,4}([a-z]{4,64}\d?)(?=$|[,;])`),
  anyCase(r`<[\w:.-]{0,64}?${MEMBER_NAME}>([^<\0]{1,4096})</`),
  // After a colon or "is", a plain word is more often prose: "the token is expired".
  anyCase(
    r`(?:${SECRET_NAME}|cookie(?=:)|\bpin(?=.{1,4}\d{4}))(?:[\x60*]{0,3}:\*{0,2} {0,4}| is )\x60?(?=${OPEN}|\S{0,40}(?:\d|[_!@#$%^&+=-]\w))(${VALUE})`,
  ),
  // A pair: name first, value first, or two items.
  anyCase(r`${NAMES_A_SECRET}${BETWEEN}${VALUING}${IS}(${MEMBER_VALUE})`),
  anyCase(r`${VALUING}${IS}(?=(?:${Q}[^"'\n]{0,4096}["'])?${BETWEEN}(?<!- )\b${NAMES_A_SECRET})(${MEMBER_VALUE})`),
  anyCase(r`[[(]${SPACE}${Q}[\w.-]{0,64}?${MEMBER_NAME}${Q},${SPACE}(?=${Q}[^"'\n]{1,4096}["']${SPACE}[\])])(${Q})`),
];

const OPENER = new RegExp(`^(?:${OPEN})$`);

/** Past the quote that closes `opener`. Without one on its line, it was no opening quote, and one word is taken. */
function endOfQuote(text: string, start: number, opener: string): number {
  const from = start + opener.length;
  for (let at = from, slashes = 0; at < text.length && text[at] !== "\n"; at++) {
    // Each level of JSON within JSON doubles the backslashes.
    if (text[at] === opener.at(-1) && slashes % (2 * opener.length) === opener.length - 1) return at + 1;
    slashes = text[at] === "\\" ? slashes + 1 : 0;
  }
  return from + text.slice(from, from + 256).search(/\s|$/);
}

/** Past the quote or the bracket that closes `opener`. A bracket that is never closed ends with its paragraph. */
function endOfValue(text: string, start: number, opener: string): number {
  if (opener !== "{" && opener !== "[") return endOfQuote(text, start, opener);
  const marks = new RegExp(r`${OPEN}|[}\]]|\n\r?(?:[\n\0]|$)`, "g");
  marks.lastIndex = start;
  for (let depth = 0, mark = marks.exec(text); mark; mark = marks.exec(text)) {
    const { 0: found, index } = mark;
    if (found[0] === "\n") return index;
    if (found === "{" || found === "[") depth++;
    else if (found !== "}" && found !== "]") marks.lastIndex = endOfQuote(text, index, found);
    else if (--depth === 0) return index + 1;
  }
  return text.length;
}

/** Whether a run of letters and digits switches between digits, capitals and small letters more than a name does. */
function looksRandom(run: string): boolean {
  if (![/\d/, /[A-Z]/, /[a-z]/].every((kind) => kind.test(run))) return false;
  return (run.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.length ?? 0) > run.length / 3.2;
}

const LONG_WORD = /(?<![\w+/=-])[\w+/=-]{24,}/g;
const HEXADECIMAL = /(?<![a-z\d])(?:(?:0x)?[\da-f]{20,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?![a-z\d])/gi;
const TELLING_WORD =
  /(?:key|token|secret|pass(?:word|wd|phrase)|credential|auth(?:orization)?|cookie|hmac)s?(?![a-z])/i;

/** Commit hashes and UUIDs are everywhere in an agent's replies, so one is a secret only beside a word that says so. */
function isTold(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - 48), start).replace(/^[\s\S]*\0/, "");
  if (/(?:commit(?:ted)?(?: as)?|sha-?\d*)\W{1,4}$/i.test(before)) return false;
  return TELLING_WORD.test(`${before} ${text.slice(end, end + 24).split(/[\n.,]/, 1)}`);
}

/** The secrets that their shape or the words around them give away. No rule reads on past a line of one NUL. */
export function* shapedSecrets(text: string): Generator<Span> {
  for (const shape of SHAPES) {
    let done = 0;
    for (const { indices } of text.matchAll(shape)) {
      const [start = 0, end = 0] = indices?.findLast((span) => span !== undefined) ?? [];
      if (start < done) continue;
      const found = text.slice(start, end).trimEnd();
      const opener = OPENER.test(found) ? found : "";
      done = opener ? endOfValue(text, start, opener) : start + found.length;
      if (done > start + opener.length) yield [start, done];
    }
  }
  for (const { 0: word, index } of text.matchAll(LONG_WORD)) {
    if (word.match(/[A-Za-z\d]{14,}/g)?.some(looksRandom)) yield [index, index + word.length];
  }
  for (const { 0: digits, index } of text.matchAll(HEXADECIMAL)) {
    if (isTold(text, index, index + digits.length)) yield [index, index + digits.length];
  }
}

const ending = (source: string): RegExp => new RegExp(`${source}$`, "i");
const [IS_SECRET, IS_NAMING, IS_VALUING] = [ending(MEMBER_NAME), ending(NAMING), ending(VALUING)];
const [IS_SECRET_FLAG, IS_USER_FLAG] = [ending(`^${SECRET_FLAG}`), ending(`^${USER_FLAG}`)];

const isSecretName = (name: unknown): boolean => typeof name === "string" && IS_SECRET.test(name.slice(-64));

/** For one JSON object: whether a member is secret by its name, or as the value of a pair with such a name. */
export function secretMembers(record: Record<string, unknown>, names: string[]): (name: string) => boolean {
  const isPair = names.some((name) => IS_NAMING.test(name) && isSecretName(record[name]));
  return (name) =>
    isSecretName(name) ||
    (isPair && IS_VALUING.test(name)) ||
    (TELLING_WORD.test(name) && typeof record[name] === "string" && record[name].search(HEXADECIMAL) === 0);
}

/** Whether an item of a JSON array is secret by the one before it: a flag, or the name in a pair. */
export function isSecretItem(items: readonly unknown[], at: number): boolean {
  const [before, item] = [items[at - 1], items[at]];
  if (typeof before !== "string" || !before.startsWith("-"))
    return items.length === 2 && isSecretName(before) && !String(before).includes(" ");
  return IS_USER_FLAG.test(before) ? typeof item === "string" && item.includes(":") : IS_SECRET_FLAG.test(before);
}
