import type { Period } from "./api/generated";

const numbers = new Intl.NumberFormat(undefined, { maximumFractionDigits: 2 });
const percents = new Intl.NumberFormat(undefined, { style: "percent", minimumFractionDigits: 1 });
const days = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
const months = new Intl.DateTimeFormat(undefined, { month: "short", year: "numeric", timeZone: "UTC" });

export const number = (value: number | null | undefined) => (value == null ? "–" : numbers.format(value));
export const percent = (value: number | null | undefined) => (value == null ? "–" : percents.format(value));
export const date = (value: string | null) => (value === null ? "–" : days.format(new Date(value)));
export const periodStart = (start: string, period: Period) =>
  period === "MONTH" ? months.format(new Date(start)) : date(start);
export const count = (value: number, noun: string) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const periodNames: Record<Period, string> = { DAY: "Day", WEEK: "Week", MONTH: "Month" };
