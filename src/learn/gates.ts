// Gates are learned by pretending: with a row's own outcome taken away, it is an input that no known outcome fits.
import { type Gate, gateInputs, nearestAmong, type OutcomeScores } from "../models/learned/gate.js";
import { UNRELATED } from "../models/learned/head.js";
import { type Case, fitBlend, type Prior } from "./blend.js";
import { mapPaced, type Pause } from "./pacing.js";

/** A row, as a head that never saw it sees it. */
export interface ScoredRow extends OutcomeScores {
  label: number;
  /** Whether it was picked at random. */
  isRandom: boolean;
}

export interface GatePlan {
  /** The outcomes that the weights pick among. */
  ungated: readonly number[];
  /** The options without examples, but for the catch-all. */
  unseen: readonly number[];
  catchAll?: { outcome: number; hasRows: boolean; share: number };
  /** Whether descriptions are judged by the reader, which knows of the catch-all, or by similarity alone. */
  reads: boolean;
}

const MOST_ROWS = 1500;
/** Pretence is not the real thing, so however many rows take part, they outweigh the priors only as so many would. */
const MOST_WEIGHT = 150;
/** Pretended rows of a catch-all count as much as this many real ones. */
const PRETENDED_ROWS = 20;
/** So many random rows can stand for all that fit an option. */
const FAIR_SAMPLE = 50;

function caseOf(inputs: readonly number[], belongs: boolean, weight: number): Case {
  return { sources: inputs.map((input) => Float64Array.of(0, input)), label: Number(belongs), weight };
}

function tempered(cases: readonly Case[], rows: number): Case[] {
  return cases.map(({ weight = 1, ...one }) => ({ ...one, weight: weight * Math.min(1, MOST_WEIGHT / rows) }));
}

const without = (outcomes: readonly number[], taken: number): number[] => outcomes.filter((other) => other !== taken);

function priorsOf(constant: number, distance: number, hint: number): Prior[] {
  return [
    { mean: constant, spread: 2, signed: true },
    { mean: distance, spread: 4 },
    { mean: 1, spread: 1.5 },
    { mean: hint, spread: 0.3 },
  ];
}

async function catchAllGate(
  scored: readonly ScoredRow[],
  { ungated, catchAll, reads }: GatePlan,
  pause: Pause,
): Promise<Gate[]> {
  if (!catchAll) return [];
  const { outcome, hasRows, share } = catchAll;
  const gate = { outcome, hint: hasRows ? "logit" : "description" } as const;
  const fitting = scored.filter(({ label }) => ungated.includes(label));
  // Rows that were picked to teach lie further from the others than real input does, and would let strays pass.
  const drawn = fitting.filter(({ isRandom }) => isRandom);
  const inside = (drawn.length >= FAIR_SAMPLE ? drawn : fitting).slice(0, MOST_ROWS);
  const real = scored.filter(({ label }) => label === outcome);
  const pretended = ungated.length > 1 ? inside : [];
  // Both sides weigh the same in the fit, and the share is put in afterwards.
  const each = inside.length / (real.length + Math.min(PRETENDED_ROWS, pretended.length));
  const pretendedWeight = each * Math.min(1, PRETENDED_ROWS / pretended.length);
  const pretend = (row: ScoredRow): Case =>
    caseOf(gateInputs(row, gate, without(ungated, row.label)), true, pretendedWeight);
  const cases = [
    ...(await mapPaced(inside, (row) => caseOf(gateInputs(row, gate, ungated), false, 1), pause)),
    ...(await mapPaced(real, (row) => caseOf(gateInputs(row, gate, ungated), true, each), pause)),
    ...(await mapPaced(pretended, pretend, pause)),
  ];
  const priors = priorsOf(-1, 10, hasRows || reads ? 0.7 : 0.1);
  const [constant = 0, ...rest] = await fitBlend(
    Number.isFinite(each) ? tempered(cases, inside.length / (1 + real.length / PRETENDED_ROWS)) : [],
    priors,
    pause,
  );
  return [{ ...gate, weights: [constant + Math.log(share / (1 - share)), ...rest] }];
}

async function unseenGates(scored: readonly ScoredRow[], { ungated, unseen }: GatePlan, pause: Pause): Promise<Gate[]> {
  if (unseen.length === 0) return [];
  const inside = scored.filter(({ label }) => ungated.includes(label) && ungated.length > 1).slice(0, MOST_ROWS);
  const casesOf = (row: ScoredRow): Case[] => {
    const pretend = (outcome: number, weight: number): Case =>
      caseOf(
        gateInputs(row, { outcome, hint: "description" }, without(ungated, outcome)),
        outcome === row.label,
        weight,
      );
    // The two wrong options that fit best are the ones that matter; a middling one stands for all the rest.
    const wrong = without(ungated, row.label).sort((a, b) => (row.described[b] ?? 0) - (row.described[a] ?? 0));
    const rest = wrong.splice(2);
    const middling = rest.slice(rest.length >> 2).slice(0, 1);
    return [row.label, ...wrong]
      .map((outcome) => pretend(outcome, 1))
      .concat(middling.map((outcome) => pretend(outcome, rest.length)));
  };
  const cases = (await mapPaced(inside, casesOf, pause)).flat();
  const weights = await fitBlend(tempered(cases, inside.length), priorsOf(-0.5, 6, 0.7), pause);
  return unseen.map((outcome) => ({ outcome, hint: "description", weights }));
}

export async function fitGates(scored: readonly ScoredRow[], plan: GatePlan, pause: Pause): Promise<Gate[]> {
  return [...(await catchAllGate(scored, plan, pause)), ...(await unseenGates(scored, plan, pause))];
}

const ROWS_TO_KNOW_THE_RANGE = 30;

/**
 * The similarity to the nearest centroid below which an input is unfamiliar: one that hardly any row falls below.
 * A head that judges by reading holds up on new topics, so it is given the benefit of the doubt.
 */
export function unfamiliarBelow(
  scored: readonly Pick<ScoredRow, "nearness">[],
  judgesByReading: boolean,
): number | undefined {
  const outcomes = Array.from(scored[0]?.nearness ?? [], (_, outcome) => outcome);
  const nearest = scored.map((row) => nearestAmong(row, outcomes)).sort((a, b) => a - b);
  const lowest = (share: number): number => nearest[Math.floor(share * nearest.length)] ?? 0;
  const outlying = lowest(0.01) - 0.05;
  if (!judgesByReading) return Math.max(outlying, Math.min(UNRELATED, lowest(0.03)));
  return nearest.length < ROWS_TO_KNOW_THE_RANGE ? undefined : outlying;
}
