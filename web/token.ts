const KEY = "sayso-token";

/** Takes the token out of the link that `sayso serve` printed, so that it stays in no history or screenshot. */
export function takeTokenFromLink(): void {
  const token = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");
  if (token === null) return;
  sessionStorage.setItem(KEY, token);
  history.replaceState(null, "", location.pathname);
}

export const token = (): string | null => sessionStorage.getItem(KEY);
