import type { ReviewOrder } from "../src/journal/picks.js";

export const TABS = ["try", "review", "trust", "settings"] as const;

/** Where on the page the user is. It lives in the address, so reloading and the back button work. */
export interface Place {
  tab: (typeof TABS)[number] | "file";
  /** The journal's number of a question. */
  question?: number;
  order?: ReviewOrder;
}

export function currentPlace(): Place {
  const [name, query] = location.hash.slice(1).split("?");
  const parameters = new URLSearchParams(query);
  return {
    tab: [...TABS, "file" as const].find((tab) => tab === name) ?? "try",
    question: Number(parameters.get("question")) || undefined,
    order: (["random", "disputed"] as const).find((order) => parameters.has(order)),
  };
}

export function linkTo({ tab, question, order }: Place): string {
  const query = [question && `question=${question}`, order !== "unsure" && order].filter(Boolean).join("&");
  return `#${tab}${query && `?${query}`}`;
}

export function goTo(place: Place): void {
  location.hash = linkTo(place);
}
