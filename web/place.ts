export const TABS = ["try", "review", "trust", "settings"] as const;

/** Where on the page the user is. It lives in the address, so reloading and the back button work. */
export interface Place {
  tab: (typeof TABS)[number];
  /** The journal's number of a question. */
  question?: number;
  random?: boolean;
}

export function currentPlace(): Place {
  const [name, query] = location.hash.slice(1).split("?");
  const parameters = new URLSearchParams(query);
  return {
    tab: TABS.find((tab) => tab === name) ?? "try",
    question: Number(parameters.get("question")) || undefined,
    random: parameters.has("random"),
  };
}

export function linkTo({ tab, question, random }: Place): string {
  const query = [question && `question=${question}`, random && "random"].filter(Boolean).join("&");
  return `#${tab}${query && `?${query}`}`;
}

export function goTo(place: Place): void {
  location.hash = linkTo(place);
}
