import { existsSync, lstatSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname } from "node:path";
import { replaceFile } from "../../files/replace.js";
import { checkWritable } from "../../files/writable.js";
import { type HostFile, readHostFile, within } from "./host-files.js";
import type { Part, Patch } from "./patches.js";
import { openReceipt, type Receipt } from "./receipt.js";

export interface FileChange {
  file: string;
  provides: Part[];
  change: "created" | "updated" | "deleted" | "unchanged";
}

const isEmpty = (folder: string): boolean => readdirSync(folder).length === 0;

function noteBlanks({ path, exists, text }: HostFile, receipt: Receipt): void {
  if (exists && text.trim() === "") receipt.keep(path, text);
  let folder = dirname(path);
  while (!existsSync(folder)) folder = dirname(folder);
  if (!exists && isEmpty(folder)) receipt.keep(folder, "");
}

function deleteWithFolders(path: string, top: string, receipt: Receipt): void {
  rmSync(path);
  for (let folder = dirname(path); isEmpty(folder); folder = dirname(folder)) {
    if (receipt.take(folder) !== undefined || folder === top || lstatSync(folder).isSymbolicLink()) return;
    rmdirSync(folder);
  }
}

/** Adds or removes patches. Every edit is worked out before any is saved, so one broken file leaves all untouched. */
export function apply(action: "add" | "remove", patches: readonly Patch[], project?: string): FileChange[] {
  const receipt = openReceipt();
  const edits = [...new Set(patches.map(({ file }) => file))].map((path) => {
    const file = readHostFile(path);
    const own = patches.filter((patch) => patch.file === path);
    const inOrder = action === "add" ? own : own.toReversed();
    const edit = (text: string, patch: Patch): string => patch[action](text, receipt.within(path));
    const text = within(path, () => inOrder.reduce(edit, file.text));
    if (text !== file.text) checkWritable(path);
    if (action === "add") noteBlanks(file, receipt);
    return { file, text, provides: own.flatMap(({ provides }) => provides) };
  });

  function save(file: HostFile, text: string): FileChange["change"] {
    if (text === file.text) return "unchanged";
    const kept = text.trim() === "" ? receipt.take(file.path) : text;
    if (kept === undefined && !lstatSync(file.path).isSymbolicLink()) {
      deleteWithFolders(file.path, project ?? homedir(), receipt);
      return "deleted";
    }
    // Hosts go on to keep logins in some of the user's files.
    replaceFile(file.path, file.mark + (kept ?? text), { mode: project ? 0o666 : 0o600 });
    return file.exists ? "updated" : "created";
  }
  if (action === "add") receipt.save();
  // The longest goes first, so that a lack of room most likely leaves all untouched.
  const longestFirst = edits.toSorted((a, b) => b.text.length - a.text.length);
  const changes = new Map(longestFirst.map(({ file, text }) => [file, save(file, text)]));
  if (action === "remove") receipt.save();
  return edits.map(({ file, provides }) => ({ file: file.path, provides, change: changes.get(file) ?? "unchanged" }));
}
