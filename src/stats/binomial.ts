const logFactorials = [0];

function logFactorial(n: number): number {
  for (let next = logFactorials.length; next <= n; next++) {
    logFactorials.push((logFactorials[next - 1] ?? 0) + Math.log(next));
  }
  return logFactorials[n] ?? 0;
}

/** The exact chance of at most `hits` in `trials`, each of chance `rate`. */
export function binomialTail(hits: number, trials: number, rate: number): number {
  if (hits < 0) return 0;
  if (hits >= trials || rate <= 0) return 1;
  if (rate >= 1) return 0;
  // The sum runs away from the mean, where the terms only shrink, so it can stop early.
  if (hits > trials * rate + 1) return 1 - binomialTail(trials - hits - 1, trials, 1 - rate);
  const ways = logFactorial(trials) - logFactorial(hits) - logFactorial(trials - hits);
  let term = Math.exp(ways + hits * Math.log(rate) + (trials - hits) * Math.log1p(-rate));
  let sum = term;
  for (let k = hits; k > 0 && term > sum * 1e-16; k--) {
    term *= (k * (1 - rate)) / ((trials - k + 1) * rate);
    sum += term;
  }
  return Math.min(1, sum);
}

/** The Clopper–Pearson bound: the true rate is above it with a chance of at most `risk`. */
export function upperBound(hits: number, trials: number, risk: number): number {
  let [low, high] = [0, 1];
  for (let step = 0; step < 40; step++) {
    const middle = (low + high) / 2;
    if (binomialTail(hits, trials, middle) > risk) low = middle;
    else high = middle;
  }
  return high;
}

/** The exact two-sided 95% interval of a rate. */
export function rateInterval(hits: number, trials: number): [low: number, high: number] {
  return [1 - upperBound(trials - hits, trials, 0.025), upperBound(hits, trials, 0.025)];
}
