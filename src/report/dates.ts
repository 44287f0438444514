// Dates as tables spell them, and the periods that they fall in. A date is taken as written, whatever its time zone.
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAY = "^(?:[a-z]{3,9},? )?";
const YEAR = String.raw`(?<year>\d{4}|\d\d)(?![\d:])`;

const PLAIN = [
  /^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)(?!\d)/,
  /^(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})(?!\d)/,
  new RegExp(String.raw`${WEEKDAY}(?<day>\d\d?)[-/ ](?<month>[a-z]{3})[a-z]*[-/ ,]+${YEAR}`, "i"),
  new RegExp(String.raw`${WEEKDAY}(?<month>[a-z]{3})[a-z]*\.? (?<day>\d\d?),? ${YEAR}`, "i"),
];
const SPELLINGS = {
  dayFirst: [...PLAIN, new RegExp(String.raw`^(?<day>\d\d?)[-/](?<month>\d\d?)[-/]${YEAR}`)],
  monthFirst: [...PLAIN, new RegExp(String.raw`^(?<month>\d\d?)[-/](?<day>\d\d?)[-/]${YEAR}`)],
};

/** How 3/4/2026 is meant. */
export type DateOrder = keyof typeof SPELLINGS;

/** The day that a text starts with, as YYYY-MM-DD. */
export function dayOf(text: string, order: DateOrder): string | undefined {
  for (const spelling of SPELLINGS[order]) {
    const parts = spelling.exec(text)?.groups;
    if (!parts) continue;
    const month = Number(parts.month) || MONTHS.indexOf(String(parts.month).toLowerCase()) + 1;
    const [year, day] = [Number(parts.year) + (parts.year?.length === 2 ? 2000 : 0), Number(parts.day)];
    const days = month === 2 ? 28 + Number(year % 4 === 0) : 30 + ((month + Number(month > 7)) % 2);
    if (year < 1900 || year > 2199 || month < 1 || month > 12 || day < 1 || day > days) return undefined;
    return `${year}-${String(month).padStart(2, "0")}-${String(day).padStart(2, "0")}`;
  }
  return undefined;
}

function monday(day: string): string {
  const date = new Date(day);
  date.setUTCDate(date.getUTCDate() - ((date.getUTCDay() + 6) % 7));
  return date.toISOString().slice(0, 10);
}

/** From the shortest to the longest. The names of each one's periods sort as time runs. */
export const PERIODS: Record<string, (day: string) => string> = {
  day: (day) => day,
  week: (day) => `Week of ${monday(day)}`,
  month: (day) => day.slice(0, 7),
  quarter: (day) => `${day.slice(0, 4)} Q${Math.ceil(Number(day.slice(5, 7)) / 3)}`,
  year: (day) => day.slice(0, 4),
};
