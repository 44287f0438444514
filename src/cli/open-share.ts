import { InvalidArgumentError } from "commander";

/** Reads a flag's value as a share that is neither none nor all, as an error bound must be. */
export function openShare(value: string): number {
  if (Number(value) > 0 && Number(value) < 1) return Number(value);
  throw new InvalidArgumentError("Give a number between 0 and 1, such as 0.05.");
}
