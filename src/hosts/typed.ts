// Hosts and editors add notes of their own to what the user typed.
const TAGS = String.raw`system[-_]reminder|ide_\w+|(?:environment|session|hook)_context|user-prompt-submit-hook|file(?= name=)`;

const NOTE = new RegExp(
  [
    // Selected code may hold any tag, and a message has one selection.
    "(?<=^|>)<ide_selection>[^]*</ide_selection>",
    String.raw`(?<=^|>)[ \t]{0,8}<(${TAGS})(?: [^<>]*)?>[^]*?(?:</\1>|(?![^]))`,
    // In mid-line, a tag that is not closed at once is the user talking about it.
    String.raw`<(${TAGS})>[^<]*</\2>`,
    String.raw`\[Image #\d+\]`,
    // Codex in an editor, and Gemini CLI's `@path` and editor.
    "(?<![^])# (?:Context from my IDE setup|Files mentioned by the user):[^]*^## My request(?: for Codex)?:",
    "^--- Content from referenced files ---[^]*",
    "^Here is (?:a summary of changes in )?the user's editor context[^]*",
  ].join("|"),
  "gm",
);

/** What the user typed of a message that is recorded as theirs. */
export const typedPart = (message: string): string => message.replace(NOTE, "").trim();
