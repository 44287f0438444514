// A router hides tools from the middleware after it, which must still tell a hidden tool from a misspelt one.
const namesBefore = new WeakMap<readonly object[], string[]>();

export const nameOf = (tool: object): string => ("name" in tool ? String(tool.name) : "");

/** The names of these tools, and of those that a router has hidden. */
export const namesBehind = (tools: readonly object[]): string[] => namesBefore.get(tools) ?? tools.map(nameOf);

export function narrowed(tools: readonly object[], keeps: (tool: object) => boolean): object[] {
  const kept = tools.filter(keeps);
  namesBefore.set(kept, namesBehind(tools));
  return kept;
}
