import { setTimeout as sleep } from "node:timers/promises";
import type { Answer } from "../core/answers.js";
import { InvalidRequestError, messageOf } from "../core/errors.js";
import { type Outcome, sameOutcome } from "../core/questions.js";
import { quote } from "../core/suggest.js";
import { type Changed, isOpenToDispute, type LabelChange } from "../journal/changes.js";
import type { ReviewOrder } from "../journal/picks.js";
import { pacing } from "../learn/pacing.js";
import type { Certificate } from "../stats/certify.js";
import { counted } from "../text/wording.js";
import { carriedOver } from "./earlier.js";
import { Job } from "./job.js";
import type { Labels } from "./labelled-table.js";
import { Order } from "./order.js";
import { Pool, type PoolRow } from "./pool.js";
import { type Fit, type RefitOptions, refit } from "./refit.js";
import { rememberingEmbedder } from "./remembering-embedder.js";
import type { Asked, Source } from "./source.js";
import { type LabelStore, type StoredLabel, wordingOf } from "./store.js";

/** A refit waits until the labels have changed by this share. */
const REFIT_SHARE = 0.02;

const POLL_MS = 20;

/** The rows that people have in their pages, by key. */
export interface Holds {
  taken(): Set<string>;
  hold(key: string): void;
}

/** One question about one row, for a person to answer. */
export interface Offer extends Pick<Asked, "name" | "question"> {
  row: PoolRow;
  random: boolean;
  answer?: Answer;
  /** In place of a label that is likely wrong. */
  suggested?: Outcome;
}

/** After so many `labels`, so many of the random `rows` were answered right. */
export type CurvePoint = Fit["measured"] & Pick<Fit, "labels">;

export interface Standing {
  /** How many rows have been read, and whether that is all. */
  rows: number;
  isRead: boolean;
  /** These count distinct texts. */
  labelled: number;
  random: number;
  /** How many more the random sample can get. */
  undrawn: number;
  disputed: number;
  questions: { name: string; curve: CurvePoint[]; outlook?: Certificate }[];
  /** Labels of another wording, for rows that have none in this one. */
  earlier: { name: string; instructions: string; count: number }[];
  warnings: string[];
}

export interface LabellingOptions extends Omit<RefitOptions, "signal"> {
  onWarning(message: string): void;
}

interface EarlierLabel extends Pick<StoredLabel, "key" | "name"> {
  value: Outcome;
  /** The words that it was given to. */
  instructions: string;
}

/** For each row and question, the latest label that another wording got, if this one can take it. */
function earlierLabels(stored: readonly StoredLabel[], { asked, renames }: Source): EarlierLabel[] {
  return asked.flatMap((now) => {
    const wording = wordingOf(now.question);
    const others = stored.filter((one) => one.name === now.name && one.wording !== wording);
    return [...new Map(others.map((one) => [one.key, one])).values()].flatMap(({ key, name, label, question }) => {
      const value = carriedOver(label.value, question, now, renames);
      return value === undefined ? [] : { key, name, value, instructions: question.instructions };
    });
  });
}

function labelsFor(stored: readonly StoredLabel[], asked: readonly Asked[]): Labels["of"] {
  const labels = new Map(stored.map(({ key, wording, label }) => [`${key} ${wording}`, label]));
  const wordings = new Map(asked.map(({ name, question }) => [name, wordingOf(question)]));
  return (key, name) => labels.get(`${key} ${wordings.get(name)}`);
}

/** A file that is being labelled. Reading, planning and refitting go on in the background, and nothing waits for them. */
export class Labelling {
  readonly #pool = new Pool();
  readonly #order: Order;
  readonly #stop = new AbortController();
  readonly #warnings = new Set<string>();
  readonly #fits = new Map<string, { fit?: Fit; changes: number; curve: CurvePoint[] }>();
  readonly #jobs: Record<"read" | "plan" | "refit", Job>;
  #earlier: EarlierLabel[] = [];
  #rows = 0;

  constructor(
    readonly source: Source,
    private readonly store: LabelStore,
    private readonly options: LabellingOptions,
  ) {
    const { signal } = this.#stop;
    const { embedder, verbatim } = options;
    const remembering = rememberingEmbedder(embedder);
    const questions = Object.fromEntries(source.asked.map(({ name, question }) => [name, question]));
    const embed = (texts: readonly string[]): Promise<Float32Array[]> => remembering.embed(texts, { signal });
    this.#order = new Order(this.#pool, questions, { embed, verbatim, pause: pacing(signal) });
    const job = (work: () => Promise<void>, what: string): Job =>
      new Job(work, (error) => signal.aborted || this.#warn(`${what}, since ${messageOf(error)}`));
    this.#jobs = {
      read: job(() => this.#read(), "the rest of the file was not read"),
      plan: job(() => this.#plan(), "the rows come in no order"),
      refit: job(() => this.#refit({ ...options, embedder: remembering, signal }), "nothing is suggested"),
    };
    this.#jobs.read.ask();
  }

  #warn(message: string): void {
    if (!this.#warnings.has(message)) this.options.onWarning(message);
    this.#warnings.add(message);
  }

  async #read(): Promise<void> {
    const { table, asked, rows } = this.source;
    const stored = await this.store.all();
    const [labelOf, keys] = [labelsFor(stored, asked), new Set(stored.map(({ key }) => key))];
    for (const { name, question } of asked) {
      const curve = await this.store.fact<CurvePoint[]>(`curve ${wordingOf(question)}`);
      this.#fits.set(name, { changes: 0, curve: curve ?? [] });
    }
    const pause = pacing(undefined);
    const faults = { count: 0, first: "" };
    for await (const { row, text, labels, fault } of rows) {
      this.#rows++;
      if (fault && faults.count++ === 0) faults.first = fault;
      if (!text) continue;
      for (const { name } of asked) {
        const label = labelOf(text.key, name);
        if (label) labels.set(name, label);
      }
      this.#pool.add({ ...text, line: row.line, labels, isKept: keys.has(text.key) });
      await pause();
    }
    this.#pool.close();
    this.#earlier = earlierLabels(stored, this.source);
    for (const note of table.notes) this.#warn(note);
    if (faults.count > 0) this.#warn(`${counted(faults.count, "row")} or their labels cannot be read: ${faults.first}`);
    const gone = [...keys].filter((key) => !this.#pool.get(key)).length;
    if (gone > 0) {
      this.#warn(
        `${table.name} no longer has ${counted(gone, "labelled text")}\nThe labels stay in ${this.store.folder}, and count again if the texts come back.`,
      );
    }
    this.#jobs.plan.ask();
    this.#jobs.refit.ask();
  }

  async #plan(): Promise<void> {
    if (this.#jobs.read.isBusy && !this.#pool.isWhole) return;
    if (await this.#order.embedMore()) this.#jobs.plan.ask();
    await this.#order.replan();
  }

  async #refit(options: RefitOptions): Promise<void> {
    if (this.#jobs.read.isBusy && !this.#pool.isWhole) return;
    for (const { name, question } of this.source.asked) {
      const state = this.#fits.get(name);
      if (!state || (state.fit && state.changes < REFIT_SHARE * state.fit.labels)) continue;
      state.changes = 0;
      state.fit = await refit(name, question, this.#pool.rows, new Set(this.#order.draw.fair), options);
      if (!state.fit?.measured.rows) continue;
      const { labels, measured } = state.fit;
      state.curve = [...state.curve.filter((point) => point.labels < labels), { labels, ...measured }];
      await this.store.note(`curve ${wordingOf(question)}`, state.curve);
    }
  }

  #disputes(): Offer[] {
    return this.source.asked.flatMap(({ name, question }) =>
      [...(this.#fits.get(name)?.fit?.disputed ?? [])].flatMap(([key, { label, suggested }]) => {
        const row = this.#pool.get(key);
        const now = row?.labels.get(name);
        return row && isOpenToDispute(now) && sameOutcome(now?.value, label)
          ? { row, name, question, random: false, suggested }
          : [];
      }),
    );
  }

  /** The questions about the next `count` rows that nobody holds, with the answers of the last fit that is done. */
  async next(order: ReviewOrder, count: number, holds: Holds): Promise<Offer[]> {
    let offers = this.#take(order, count, holds);
    while (offers.length === 0 && this.#jobs.read.isBusy) {
      await sleep(POLL_MS);
      offers = this.#take(order, count, holds);
    }
    const suggest = async (offer: Offer): Promise<Offer> => {
      // People agree with what they are shown, which would make the sample flatter the model.
      const fit = offer.random || order === "disputed" ? undefined : this.#fits.get(offer.name)?.fit;
      return { ...offer, answer: (await fit?.answer(offer.row).catch(() => undefined))?.answer };
    };
    return Promise.all(offers.map(suggest));
  }

  #take(order: ReviewOrder, count: number, holds: Holds): Offer[] {
    const taken = holds.taken();
    const offers: Offer[] = [];
    const disputes = order === "disputed" ? this.#disputes() : undefined;
    for (let rows = 0; rows < count; rows++) {
      const pick = disputes ? undefined : this.#order.next(order === "random", taken);
      const row = pick?.row ?? disputes?.find((offer) => !taken.has(offer.row.key))?.row;
      if (!row) break;
      taken.add(row.key);
      holds.hold(row.key);
      offers.push(...(disputes?.filter((offer) => offer.row === row) ?? []));
      for (const { name, question } of this.source.asked)
        if (pick?.names.includes(name)) offers.push({ row, name, question, random: pick.random });
    }
    return offers;
  }

  async change(change: LabelChange): Promise<Changed> {
    const row = this.#pool.get(change.id);
    const asked = this.source.asked.find(({ name }) => name === change.name);
    if (!row || !asked) {
      throw new InvalidRequestError(
        `${this.source.table.name} has no such row for ${quote(change.name)}\nLoad the page again.`,
      );
    }
    const fair = this.#order.draw.fair.length;
    const result = await this.store.change(row, asked.question, change);
    const state = this.#fits.get(change.name);
    // One random label may let many that waited for it count.
    if (state) state.changes += Math.max(1, this.#order.draw.fair.length - fair);
    this.#jobs.plan.ask();
    this.#jobs.refit.ask();
    return result;
  }

  #carriable(name: string): EarlierLabel[] {
    return this.#earlier.filter((one) => one.name === name && this.#pool.get(one.key)?.labels.has(name) === false);
  }

  /** Takes the labels of a question's earlier wordings. They answered another question, so they only teach. */
  async carryOver(name: string): Promise<void> {
    const pause = pacing(this.#stop.signal);
    for (const { key, value } of this.#carriable(name)) {
      await this.change({ id: key, name, over: null, label: { value, source: "earlier wording", random: false } });
      await pause();
    }
  }

  /** Says so, where random labels do not count yet. */
  gapWarnings(): string[] {
    const { waiting, missing } = this.#order.draw;
    if (missing.length === 0) return [];
    return [
      `the random sample lacks ${counted(missing.length, "row")}, skipped or new, so ${counted(waiting.length, "later label")} cannot certify yet\nLabel what is missing: it comes first under "At random", once the page is loaded again.`,
    ];
  }

  standing(): Standing {
    const { asked } = this.source;
    const fair = new Set(this.#order.draw.fair);
    return {
      rows: this.#rows,
      isRead: this.#pool.isWhole,
      labelled: this.#pool.rows.filter(({ labels }) => labels.size > 0).length,
      random: fair.size,
      undrawn: this.#order.sample.filter((row) => !fair.has(row)).length,
      disputed: this.#disputes().length,
      questions: [...this.#fits].map(([name, { curve, fit }]) => ({ name, curve, outlook: fit?.outlook })),
      earlier: asked.flatMap(({ name }) => {
        const labels = this.#carriable(name);
        return labels.slice(-1).map(({ instructions }) => ({ name, instructions, count: labels.length }));
      }),
      warnings: [...this.gapWarnings(), ...this.#warnings],
    };
  }

  /** The labels as the store has them now, whoever gave them. */
  async labels(): Promise<Labels> {
    await this.#jobs.read.done();
    const labelOf = labelsFor(await this.store.all(), this.source.asked);
    const fair = new Set(this.#order.draw.fair.map(({ key }) => key));
    const of: Labels["of"] = (key, name) => {
      const label = labelOf(key, name);
      return label && { ...label, random: label.random && fair.has(key) };
    };
    return { of, randomShare: fair.size / this.#rows };
  }

  /** Resolves once the background has caught up with the labels. */
  async settled(): Promise<void> {
    for (const job of Object.values(this.#jobs)) await job.done();
  }

  /** Calls the background off, but for the reading, which `labels` needs. */
  close(): void {
    this.#stop.abort();
  }
}
