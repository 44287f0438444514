/** A name without what people vary as they type it: letter case, spaces, `_`, `-` and the form of its letters. */
export const looseName = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_\-\u200b]+/g, "");

/** The indexes of the names that are spelt as `wanted` is, or failing that, loosely so. */
export function matchesOf(names: readonly string[], wanted: string): number[] {
  const where = (test: (name: string) => boolean): number[] => names.flatMap((name, at) => (test(name) ? [at] : []));
  const exact = where((name) => name === wanted);
  const loose = looseName(wanted);
  return exact.length > 0 ? exact : where((name) => looseName(name) === loose);
}
