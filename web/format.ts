import { type ComponentChildren, h } from "preact";

export const percent = (share: number, decimals = 0): string => `${(share * 100).toFixed(decimals)}%`;

export const grouped = (count: number): string => count.toLocaleString("en");

export const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Lets a long name wrap after an underscore. */
export const breakable = (name: string): ComponentChildren =>
  name.split(/(?<=_)/).flatMap((part) => [part, h("wbr", null)]);
