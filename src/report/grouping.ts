// How a column sorts rows into a few groups, however many values it has. It is chosen in a pass of its own.
import { cellOf } from "../tables/columns.js";
import type { Row } from "../tables/table.js";
import { cellText } from "../tables/write-rows.js";
import { oneLine } from "../text/wording.js";
import { type DateOrder, dayOf, PERIODS } from "./dates.js";

const MOST_VALUES = 12;
const MOST_PERIODS = 16;
const MOST_COUNTERS = 2000;
/** A column of dates may have a few cells such as "n/a". */
const LEAST_DATED = 0.9;

export interface Grouping {
  column: string;
  /** Where the column has dates, what they are grouped by. */
  period?: string;
  /** Whether the column's dates could be read in two ways, and so were not. */
  isAmbiguous?: boolean;
  names: string[];
  /** A place in `names`. */
  groupOf(row: Row): number;
}

const textIn = (row: Row, column: string): string => oneLine(cellText(cellOf(row, column)).trim(), 200);

function grouping(column: string, kept: readonly string[], keyOf: (text: string) => string | undefined): Grouping {
  const places = new Map<string | undefined, number>(kept.map((name, at) => [name, at]));
  return {
    column,
    names: [...kept, "(all others)", "(empty)"],
    groupOf(row) {
      const text = textIn(row, column);
      return text === "" ? kept.length + 1 : (places.get(keyOf(text)) ?? kept.length);
    },
  };
}

const datesRead = (order: DateOrder) => ({ order, rows: 0, days: new Set<string>() });

/** Looks at every row's value in a column, in bounded memory. */
export class ColumnSurvey {
  readonly #column: string;
  /** Misra and Gries's counters, which no common value escapes. They are exact until they first overflow. */
  readonly #counts = new Map<string, number>();
  readonly #dates = [datesRead("dayFirst"), datesRead("monthFirst")] as const;
  #filled = 0;
  #hasOverflowed = false;
  #ordersDiffer = false;

  constructor(column: string) {
    this.#column = column;
  }

  add(row: Row): void {
    const text = textIn(row, this.#column);
    if (text === "") return;
    this.#filled++;
    this.#count(text);
    const [one, other] = this.#dates.map((dates) => {
      const day = dayOf(text, dates.order);
      if (day !== undefined) dates.days.add(day);
      if (day !== undefined) dates.rows++;
      return day;
    });
    this.#ordersDiffer ||= one !== other;
  }

  #count(text: string): void {
    const counts = this.#counts;
    const count = counts.get(text);
    // A cell is a slice that would keep its whole chunk of the file in memory.
    if (count !== undefined || counts.size < MOST_COUNTERS)
      return void counts.set(count ? text : structuredClone(text), (count ?? 0) + 1);
    this.#hasOverflowed = true;
    for (const [value, left] of counts) {
      if (left > 1) counts.set(value, left - 1);
      else counts.delete(value);
    }
  }

  grouping(): Grouping {
    const [best = this.#dates[0], other] = this.#dates.toSorted((a, b) => b.rows - a.rows);
    if (best.rows === 0 || best.rows < LEAST_DATED * this.#filled) return this.#byValue();
    if (this.#ordersDiffer && best.rows === other?.rows) return { ...this.#byValue(), isAmbiguous: true };
    const days = [...best.days].sort();
    const periods = Object.entries(PERIODS).map(([period, nameOf]) => ({
      period,
      nameOf,
      all: new Set(days.map(nameOf)),
    }));
    const chosen = periods.find(({ all, period }) => all.size <= MOST_PERIODS || period === "year");
    const byDay = new Map(days.map((day) => [day, chosen?.nameOf(day)]));
    const latest = [...(chosen?.all ?? [])].slice(-MOST_PERIODS);
    return {
      ...grouping(this.#column, latest, (text) => byDay.get(dayOf(text, best.order) ?? "")),
      period: chosen?.period,
    };
  }

  #byValue(): Grouping {
    const isMany = this.#hasOverflowed || this.#counts.size > MOST_VALUES;
    const commonest = [...this.#counts].filter(([, count]) => count > 1 || !isMany).sort(([, a], [, b]) => b - a);
    const kept = commonest.slice(0, MOST_VALUES).map(([value]) => value);
    if (kept.every((value) => Number.isFinite(Number(value)))) kept.sort((a, b) => Number(a) - Number(b));
    return grouping(this.#column, kept, (text) => text);
  }
}
