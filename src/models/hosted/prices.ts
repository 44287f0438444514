/** List prices in US dollars for a million input tokens. Output is free on these models. */
const PRICES: readonly [model: RegExp, dollars: number][] = [
  [/(^|\/)jev(-|$)/, 0.042],
  [/(^|\/)gpt-6-luna(-|$)/, 0.1],
];

/** US dollars for one input token, where the model's price is known. */
export function pricePerToken(model: string | undefined): number | undefined {
  const dollars = PRICES.find(([pattern]) => pattern.test(model ?? ""))?.[1];
  return dollars && dollars / 1e6;
}
