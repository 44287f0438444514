export const percent = (share: number, decimals = 0): string => `${(share * 100).toFixed(decimals)}%`;

export const grouped = (count: number): string => count.toLocaleString("en");

export const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
