export type Part = "nudge" | "tools";

/** Where an entry is in a file, such as `["hooks", "Stop", 0]`. */
export type Place = readonly (string | number)[];

/** The text of things that were empty before sayso wrote into them, by place, for uninstall to put back. */
export interface Blanks {
  keep(place: Place, text: string): void;
  /** Gives it once. */
  take(place: Place): string | undefined;
}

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
