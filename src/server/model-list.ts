import type { Menu } from "./served-models.js";

const started = new Date(performance.timeOrigin);

/** One body for both wires: System One's clients read `models`, and OpenAI's read `data`. */
export async function modelList(menu: Menu): Promise<object> {
  const offered = await Promise.all(
    menu.offered.map(async (name) => ({ name, description: `Answered by ${(await menu.pick(name)).id}.` })),
  );
  const { id } = await menu.pick();
  const standard = { name: id, description: "The default, which also answers to any name that is not listed." };
  const models = menu.offered.includes(id) ? offered : [standard, ...offered];
  return {
    models: models.map((model) => ({ ...model, release_date: started.toISOString().slice(0, 10) })),
    object: "list",
    data: models.map(({ name }) => ({
      id: name,
      object: "model",
      created: Math.floor(started.getTime() / 1000),
      owned_by: "sayso",
    })),
  };
}
