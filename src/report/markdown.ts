import { grouped } from "../text/wording.js";
import { type Block, plainText, type Section, shareText } from "./blocks.js";

const BAR_WIDTH = 20;
/** What sites make a link, a mention or an emoji of, even with backslashes in it. */
const LINKED = /:\/\/|www\.|@|#\d|:[\w+-]+:/i;

/** Text that any Markdown reader shows as it is written. */
function literal(text: string): string {
  return plainText(text)
    .trim()
    .replace(/[\w.:/@#%+=?&~-]+|[\\`*[\]<>|$^{}]/g, (word) =>
      LINKED.test(word) ? `\`${word}\`` : word.replace(/[\\`*[\]<>|$^{}#&~]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&"),
    )
    .replace(/^(?:\d+(?=[.)](?: |$))|(?=[-+=]))/, "$&\\");
}

function table([header = [], ...rows]: readonly (readonly string[])[], alignments: readonly string[] = []): string {
  const rule = header.map((_, at) => alignments[at] ?? (at === 0 ? "---" : "--:"));
  const lines = [header.map(literal), rule, ...rows.map((cells) => cells.map(literal))];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function paragraphs(block: Block, level: number): string[] {
  switch (block.type) {
    case "text":
      return [block.tone === "alarm" ? `> ${literal(block.text)}` : literal(block.text)];
    case "figures":
      return [block.figures.map(([value, label]) => `**${literal(value)}** ${literal(label)}`).join(" · ")];
    case "table":
      return [table(block.rows)];
    case "bars": {
      const longest = Math.max(...block.bars.map(({ share }) => share));
      const cells = (share: number): number => Math.round((BAR_WIDTH * share) / longest);
      const rows = block.bars.map(({ label, share, unsure, rows }) => {
        const bar = "█".repeat(cells(share - unsure)).padEnd(cells(share), "░");
        return [label, bar, shareText(share), grouped(rows), rows > 0 ? shareText(unsure / share) : ""];
      });
      return [table([["Answer", "", "Share", "Rows", "Unsure"], ...rows], ["---", "---"])];
    }
    case "shares": {
      const rows = block.rows.map(({ label, count, shares }) => [label, grouped(count), ...shares.map(shareText)]);
      return [table([[block.heading, "Rows", ...block.columns], ...rows])];
    }
    case "texts":
      return block.lists.flatMap(({ title, texts }) => [
        `${title}:`,
        texts.map(({ text, note }) => `- “${literal(text)}”${note ? ` (${note})` : ""}`).join("\n"),
      ]);
    case "section":
      return [
        `${"#".repeat(level)} ${literal(block.title)}`,
        ...(block.note ? [literal(block.note)] : []),
        ...block.blocks.flatMap((inner) => paragraphs(inner, level + 1)),
      ];
  }
}

export const markdownOf = (outline: Section): string => `${paragraphs(outline, 1).join("\n\n")}\n`;
