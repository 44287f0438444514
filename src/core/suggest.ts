function editDistance(a: string, b: string): number {
  let previous = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      row.push(Math.min((row[j] ?? 0) + 1, (previous[j + 1] ?? 0) + 1, (previous[j] ?? 0) + Number(a[i] !== b[j])));
    }
    previous = row;
  }
  return previous[b.length] ?? 0;
}

/** A user's value as a message shows it: quoted, on one line, and not too long. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/** The fix for a name that is not among `known`: the likely spelling, or else the list. */
export function suggest(name: string, known: readonly string[]): string {
  const typed = name.slice(0, 60).toLowerCase();
  const [nearest] = known
    .map((candidate) => ({ candidate, distance: editDistance(typed, candidate.slice(0, 60).toLowerCase()) }))
    .sort((a, b) => a.distance - b.distance);
  if (nearest && nearest.distance <= Math.min(2, typed.length / 2)) return `Did you mean ${quote(nearest.candidate)}?`;
  const rest = known.length > 12 ? ` and ${known.length - 12} more` : "";
  return `Use one of: ${known.slice(0, 12).map(quote).join(", ")}${rest}.`;
}
