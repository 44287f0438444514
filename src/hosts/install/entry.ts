import type { Blanks } from "../../text/json-edit.js";

export type Part = "nudge" | "tools";

/** What sayso has in a file. */
export interface Found {
  /** The files that it runs. */
  paths: string[];
  /** The variables that it hands to the MCP server, in a host that withholds the others. */
  passes?: string[];
}

/** One thing that sayso keeps in one of a host's files. Each function takes the file's text, and none writes. */
export interface Entry {
  file: string;
  provides: readonly Part[];
  find(text: string): Found | undefined;
  /** The same text if the entry is there already. */
  add(text: string, blanks: Blanks): string;
  remove(text: string, blanks: Blanks): string;
}
