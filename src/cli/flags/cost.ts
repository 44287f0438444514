import { type Command, InvalidArgumentError } from "commander";
import { InvalidRequestError } from "../../core/errors.js";
import { Budget, type BudgetOptions } from "../../models/wrappers/budget.js";
import { share } from "./values.js";

export interface CostFlags {
  minConfidence?: number;
  maxCost?: number;
  price?: Omit<BudgetOptions, "maxCost">;
}

const isAmount = (value: string): boolean => /^\d*\.?\d+$/.test(value.trim());

function amount(value: string): number {
  if (isAmount(value)) return Number(value);
  throw new InvalidArgumentError("Give US dollars as a number, such as 2 or 0.50.");
}

function prices(value: string): CostFlags["price"] {
  const [input = "", output = "", ...rest] = value === "0" ? ["0", "0"] : value.split(",");
  if (isAmount(input) && isAmount(output) && rest.length === 0) {
    return { pricePerToken: Number(input) / 1e6, pricePerOutputToken: Number(output) / 1e6 };
  }
  throw new InvalidArgumentError("Give the US dollars for a million input and a million output tokens: 0.15,0.60.");
}

export const withMinConfidence = (command: Command): Command =>
  command.option("--min-confidence <c>", "pass answers of less confidence than this on to --fallback", share);

/** Adds the flags that keep a command's cost down. */
export const withCostFlags = (command: Command): Command => withBudgetFlags(withMinConfidence(command));

export const withBudgetFlags = (command: Command): Command =>
  command
    .option("--max-cost <dollars>", "stop before more than this is spent", amount)
    .option("--price <in,out>", "for --max-cost, where it is not known: dollars a million tokens", prices);

export function budgetOf({ maxCost, price }: CostFlags): Budget | undefined {
  if (maxCost !== undefined) return new Budget({ maxCost, ...price }, { isCommand: true });
  if (price) throw new InvalidRequestError("--price is for a budget\nAdd --max-cost.");
  return undefined;
}
