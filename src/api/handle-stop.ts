import { type HostStop, type StopOutcome, takeStop } from "../nudge/turn.js";
import { type PolicyOptions, policyFrom } from "../resolve/stop-judge.js";
import { readSettings } from "../settings/settings.js";

export type { SkipReason } from "../nudge/verdict.js";
export type { HostStop, StopOutcome };

/** What a host's own flags may change. `maxPerTurn` can only lower the settings' cap. */
export interface StopOverrides extends PolicyOptions {
  verbose?: boolean;
}

/** All that a host calls at a stop. It never throws. */
export function handleStop(stop: HostStop, overrides: StopOverrides = {}): Promise<StopOutcome> {
  return takeStop(stop, () => {
    const { verbose, max_per_turn: cap } = readSettings().nudge;
    const policy = policyFrom({ ...overrides, maxPerTurn: Math.min(overrides.maxPerTurn ?? cap, cap) });
    return { ...policy, verbose: overrides.verbose ?? verbose };
  });
}
