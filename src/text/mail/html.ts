import { Parser } from "htmlparser2";

const names = (list: string): Set<string> => new Set(list.split(" "));
const PARAGRAPHS = names("p h1 h2 h3 h4 h5 h6 blockquote pre table ul ol dl hr title");
const LINES = names("div tr li dt dd body center section article header footer nav main aside address figure caption");
const INLINE = names(
  "html head meta link a b i u s em strong span font img br wbr sub sup small big code td th tbody thead tfoot col colgroup",
);
const UNSHOWN = names("style script template xml svg");
/** Templates and JSX. */
const SOURCE = /```|<\?php|<%|\sclassName=|\w=\{/;
/** What runs, or takes input. A mail has none of it, and a page has many words beside it. */
const ACTIVE = /<(?:script|iframe|object|embed|form|input|select|svg)\b|\son[a-z]{3,20}=|javascript:/i;
const PAGE_CHARACTERS = 200;
/** The parser's time grows with the square of the depth. */
const DEEPEST = 1000;
const LINK_CHARACTERS = 120;

/** What a parser's events show, as a mail program would write it in plain text. */
class Page {
  readonly lines: string[] = [];
  tags = 0;
  knownTags = 0;
  #line = "";
  readonly #open: { name: string; href?: string; isQuote: boolean }[] = [];
  #depths = { unshown: 0, pre: 0, quote: 0 };
  #linkText = "";

  get depth(): number {
    return this.#open.length;
  }

  endLine(evenIfBlank = false): void {
    const line = this.#line.replace(/[\u034f\u200b\u200c\s]{2,}|\s/g, " ").trim();
    if (line !== "" || (evenIfBlank && this.lines.at(-1)))
      this.lines.push(line && this.#depths.quote ? `> ${line}` : line);
    this.#line = "";
  }

  #cross({ name, isQuote }: { name: string; isQuote: boolean }, step: 1 | -1): void {
    if (PARAGRAPHS.has(name) || LINES.has(name)) this.endLine();
    if (PARAGRAPHS.has(name)) this.endLine(true);
    if (name === "td" || name === "th") this.#line += " ";
    if (UNSHOWN.has(name)) this.#depths.unshown += step;
    if (name === "pre") this.#depths.pre += step;
    if (isQuote) this.#depths.quote += step;
  }

  open(name: string, { href }: Record<string, string>): void {
    this.tags++;
    // Word's own tags have a prefix of one letter.
    if ([PARAGRAPHS, LINES, INLINE, UNSHOWN].some((kind) => kind.has(name)) || name[1] === ":") this.knownTags++;
    const element = { name, href: name === "a" ? href : undefined, isQuote: name === "blockquote" };
    if (name === "br") this.endLine(true);
    if (name === "a") this.#linkText = "";
    this.#open.push(element);
    this.#cross(element, 1);
  }

  close(): void {
    const element = this.#open.pop();
    if (!element) return;
    const target = element.href?.trim().replace(/^(?:mailto|tel):|^#.*/s, "");
    if (target && !this.#linkText.includes(target)) this.text(` (${target.slice(0, LINK_CHARACTERS)})`);
    this.#cross(element, -1);
  }

  text(text: string): void {
    if (this.#depths.unshown > 0) return;
    if (this.#linkText.length < LINK_CHARACTERS) this.#linkText += text;
    for (const [index, piece] of (this.#depths.pre > 0 ? text.split("\n") : [text]).entries()) {
      if (index > 0) this.endLine(true);
      this.#line += piece;
    }
  }
}

/** The words and link targets of a mail or a page in HTML. Code, XML and prose with a tag in it stay as they are. */
export function withoutMarkup(text: string): string {
  if (SOURCE.test(text)) return text;
  const page = new Page();
  let isTooDeep = false;
  const parser: Parser = new Parser({
    onopentag(name, attributes) {
      page.open(name, attributes);
      isTooDeep ||= page.depth > DEEPEST;
      if (isTooDeep) parser.pause();
    },
    onclosetag: () => page.close(),
    ontext: (words) => page.text(words),
  });
  parser.end(text);
  page.endLine();
  const words = page.lines.join("\n").trim();
  if (isTooDeep || 2 * page.knownTags <= page.tags || words === "") return text;
  if (words.length < PAGE_CHARACTERS && ACTIVE.test(text)) return text;
  const isDocument = text.trimStart().startsWith("<") && text.trimEnd().endsWith(">");
  const breaksLinesByTags = !text.trim().includes("\n") && page.lines.length > 2;
  return isDocument || breaksLinesByTags || 2 * words.length < text.length ? words : text;
}
