// A recipe is a way to put questions to the reader. Stored files name theirs, so that they keep their answers.
import { packageFile } from "../../settings/folders.js";

export type Recipe = { name: "entailment" } | { name: "adapter"; adapter: string };

/** The SHA-256 of what `local` runs. An adapter's file holds its constants too. */
export const LATEST_ADAPTER = "049a1c25c69290d5c3a3d77c4f9a8f37321e3c6685c240d543149db33b168682";
/** A released adapter stays here and in `weights/` for as long as a file can name it. */
export const ADAPTERS: readonly string[] = [LATEST_ADAPTER];
/** It judges agents' stops and nothing else. No stored file names it. */
export const STOP_ADAPTER = "308a60a2e6524c16f3892221162b4814d7d51ecbfbdd5e2e32bc6269bfa8f273";

export const ENTAILMENT: Recipe = { name: "entailment" };
export const LATEST: Recipe = { name: "adapter", adapter: LATEST_ADAPTER };

export const isKnown = (recipe: Recipe): boolean => recipe.name === "entailment" || ADAPTERS.includes(recipe.adapter);

export const adapterFile = (sha256: string): string => packageFile(`weights/reader-${sha256.slice(0, 12)}.safetensors`);
