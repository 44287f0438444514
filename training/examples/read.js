import { openSafetensors } from "../../src/models/local/engine/safetensors.js";
import { embedIn, readerIn } from "../../src/models/local/process/engines.js";
import { READER } from "../../src/models/local/pull/pins.js";
import { finderOf } from "../../src/models/local/reader/answer.js";
import { logitsOf } from "../../src/models/local/reader/distribution.js";
import { textOf } from "../../src/models/local/reader/text.js";
import { adapterFile, LATEST_ADAPTER } from "../../src/models/local/recipes.js";
import { modelsFolder } from "../../src/settings/folders.js";

/** The tasks, with each row's log-odds when there are no examples: for each option, and last for "none fits". */
export async function readTasks(tasks) {
  const reader = await readerIn(modelsFolder(), READER, "int8");
  const find = finderOf(reader, embedIn(modelsFolder()));
  const constants = JSON.parse(openSafetensors(adapterFile(LATEST_ADAPTER)).metadata.constants);
  async function read(row, question) {
    const [findings] = await find(textOf(row.input, reader.encode), [question]);
    const [logits] = logitsOf({ ...question, options: { ...question.options, other: null } }, findings, constants);
    return { ...row, logits };
  }
  return Promise.all(
    tasks.map(async (task) => ({ ...task, rows: await Promise.all(task.rows.map((row) => read(row, task.question))) })),
  );
}
