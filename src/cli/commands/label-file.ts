import { randomUUID } from "node:crypto";
import { type LabelFileOptions, labelFile } from "../../api/label-file.js";
import { serve } from "../../server/serve.js";
import { readQuestions } from "../../tables/questions-file.js";
import { counted } from "../../text/wording.js";
import { exitSoon } from "../exit-soon.js";
import { print, printJson, warn } from "../render/output.js";
import { stopSignal } from "../stop-signal.js";

export interface FileFlags extends Omit<LabelFileOptions, "file" | "questions" | "questionsFile" | "onWarning"> {
  questions: string;
  port: number;
  json?: boolean;
}

/** Serves Review on a file's rows until it is stopped, and then writes the labelled table. */
export async function runOnFile(path: string, { port, json, ...flags }: FileFlags): Promise<void> {
  const questions = await readQuestions(flags.questions);
  const file = await labelFile({ ...flags, file: path, questions, questionsFile: flags.questions, onWarning: warn });
  const { labelling, paths } = file;
  try {
    // A token that nobody has leaves only the page's own, for every route.
    const { close, ...server } = await serve({ port, file, tokens: [randomUUID()], log: warn });
    const stopped = stopSignal();
    if (json) printJson({ ...server, ...paths });
    else print(`Label ${paths.file} at ${server.page}\nEach label is saved at once. Ctrl+C writes ${paths.table}.`);
    await stopped;
    labelling.close();
    await close();
    await labelling.settled();
    const { labelled, random } = labelling.standing();
    if (labelled === 0) return;
    await file.write();
    for (const warning of labelling.gapWarnings()) warn(warning);
    if (!json) print(`Wrote ${paths.table}, with ${counted(labelled, "labelled text")}, ${random} picked at random.`);
  } finally {
    labelling.close();
    exitSoon();
  }
}
