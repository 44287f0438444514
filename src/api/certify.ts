import { FileError } from "../core/errors.js";
import { replaceFile } from "../files/replace.js";
import { checkWritable } from "../files/writable.js";
import { type Renewal, type RenewOptions, renew } from "../learn/renew.js";
import { type LearnedFile, readLearnedFile, withBounds } from "../models/learned/file.js";
import { encodersOf, learnedText } from "../models/learned/index.js";
import type { LabelledRow } from "../tables/labelled-rows.js";

/** Renews a learned file's thresholds, and changes nothing else in it. */
export async function certifyFile(
  path: string,
  read: (file: LearnedFile) => AsyncIterable<LabelledRow>,
  options: RenewOptions,
): Promise<{ revision: string; reports: Record<string, Renewal> }> {
  const text = learnedText(path);
  const file = readLearnedFile(text, path);
  checkWritable(path);
  const rows = read(file);
  const { bounds, reports } = await renew(file, encodersOf(file), rows, options);
  if (learnedText(path) !== text)
    throw new FileError(`${path} changed while it was being certified, and was left as it is\nRun the command again.`);
  if (bounds.some((bound, index) => bound !== file.questions[index]?.certified))
    replaceFile(path, withBounds(text, bounds));
  return { revision: file.revision, reports };
}
