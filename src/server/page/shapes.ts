// What the page and its routes say to each other.
import type { LabelFile } from "../../api/label-file.js";
import type { Answer } from "../../core/answers.js";
import type { ModelResult } from "../../core/model.js";
import type { Outcome, Question } from "../../core/questions.js";
import type { Report } from "../../eval/report.js";
import type { Item } from "../../journal/entry.js";
import type { Counts } from "../../journal/questions.js";
import type { Standing } from "../../label/labelling.js";
import type { LearnProgress } from "../../learn/learn-file.js";
import type { ListedSetting } from "../../settings/edit.js";
import type { Cut } from "../../stats/cuts.js";

export interface Tried extends Omit<ModelResult, "id" | "raw"> {
  id?: string;
}

export interface ListedQuestion extends Counts {
  id: number;
  name: string;
  type: Question["type"];
  /** The start of its wording. */
  instructions: string;
}

export interface Overview {
  /** Whether the settings have the journal turned on. */
  recording: boolean;
  totals: Counts;
  questions: ListedQuestion[];
}

export interface ReviewItem extends Pick<Item, "id" | "name" | "question" | "label"> {
  /** The input, or its start. */
  text: string;
  /** How many characters of it are left out. */
  unshown: number;
  /** A decision of the journal, or a row of a file. */
  from: (Pick<Item, "origin" | "time"> & { model: string }) | { line: number };
  /** Whether it was picked at random. */
  random: boolean;
  answer?: Answer;
  /** In place of a label that is likely wrong. */
  suggested?: Outcome;
}

/** How the labelling of a file stands. */
export interface FileView extends Standing, Pick<LabelFile, "paths" | "maxError"> {}

export interface Trust {
  /** Left out when no answer has a label. */
  report?: Report;
  /** Error against coverage: among the labels picked at random, or among all where none was. */
  curve: Cut[];
  /** Every revision of a model that gave a labelled answer. */
  models: string[];
  warnings: string[];
}

/** One line of the reply to a request to learn. */
export type LearnEvent =
  | { progress: LearnProgress }
  | { learned: { name: string; file: string; summary: string; warnings: string[] } }
  | { error: { message: string } };

export interface SettingsView {
  file: string;
  settings: ListedSetting[];
  problems: string[];
  /** What saving did beside what was asked. */
  notes?: string[];
}
