import type { Database } from "./database.js";
import { conditionsOf, type Filter } from "./filter.js";
import { isoTime } from "./items.js";

/**
 * A warning for each name behind which one model gave way to another, since figures for the first say nothing about
 * the second. A backup's answers are filed under its own name, and local models, such as a cascade's first, are left out.
 */
function aliasChanges(database: Database, since?: Date): string[] {
  const answerers = database.all<{ asked: string; model: string; first: number }>(
    `SELECT asked, model, first_time AS first FROM answerers
     WHERE model != asked AND local IS NOT 1 AND last_time >= ? ORDER BY first_time, id`,
    since?.getTime() ?? 0,
  );
  const latest = new Map<string, string>();
  return answerers.flatMap(({ asked, model, first }) => {
    const before = latest.get(asked);
    latest.set(asked, model);
    if (before === undefined) return [];
    return `the model behind ${asked} changed from ${before} to ${model} at ${isoTime(first)}\nFigures and thresholds from before then do not carry over: measure again, with --since.`;
  });
}

const RECENT_AUDITS = 200;

/** How often a cascade's audits disagreed, lately and before that. */
function auditNotes(database: Database, filter: Filter): string[] {
  const { sql, parameters } = conditionsOf(filter);
  const audits = database.all<{ agrees: number }>(
    `SELECT a.audit_agrees AS agrees FROM answers a INDEXED BY audited
     CROSS JOIN decisions d ON d.seq = a.decision CROSS JOIN questions q ON q.id = a.question
     WHERE a.audit_agrees IS NOT NULL AND ${sql} ORDER BY a.decision DESC LIMIT ${5 * RECENT_AUDITS}`,
    ...parameters,
  );
  const disagreed = (some: typeof audits): string => `${some.filter(({ agrees }) => agrees === 0).length} of the`;
  const [recent, earlier] = [audits.slice(0, RECENT_AUDITS), audits.slice(RECENT_AUDITS)];
  if (recent.length === 0) return [];
  const before = earlier.length > 0 ? `, and with ${disagreed(earlier)} ${earlier.length} before them` : "";
  return [
    `the cascade's next model disagreed with ${disagreed(recent)} last ${recent.length} audited answers${before}`,
  ];
}

/** What a report on the journal should say first: the signs that its older entries no longer tell how things are. */
export function driftNotes(database: Database, { since, origin, question, questionId }: Filter): string[] {
  return [...aliasChanges(database, since), ...auditNotes(database, { since, origin, question, questionId })];
}
