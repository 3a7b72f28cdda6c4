// Where the data lies in time. Ranges follow it, so that an import from years ago is seen at once.
import { type Address, useAddress } from "./address";
import type { Period } from "./api/generated";
import { useCatalog } from "./catalog";
import { add, daysIn } from "./dates";

/** After this many days with no sign-in at all, the data is taken for a record that has ended. */
const quietDays = 14;

export interface Timeline {
  first: string;
  /** Today, or the last day of a record that has ended. */
  last: string;
  ended: boolean;
}

export function useTimeline(): Timeline {
  const { today, firstDate, lastDate } = useCatalog();
  const ended = lastDate !== null && lastDate < add(today, -quietDays);
  return { first: firstDate && firstDate < today ? firstDate : today, last: ended ? lastDate : today, ended };
}

/** The last day that is on record for an event, if its record has ended. Known for sign-ins alone. */
export function useEnd(event: string | undefined): string | undefined {
  const { last, ended } = useTimeline();
  return ended && !event ? last : undefined;
}

/** Whether the record covers the whole of a period. */
export const covers = (end: string | undefined, start: string, period: Period) =>
  end === undefined || add(start, 1, period) <= add(end, 1);

export type Preset = NonNullable<Address["range"]>;

export interface Span {
  preset: Preset;
  range: { from: string; to: string };
  period: Period;
}

/** The range and period in the address. Without a period, days give way to weeks past `maxDays`. */
export function useSpan(fallback: Preset, maxDays = 31): Span {
  const address = useAddress();
  const { first, last } = useTimeline();
  const preset = address.range ?? fallback;
  let range = { from: first, to: last };
  if (preset === "custom") {
    range = { from: address.from ?? first, to: address.to ?? last };
  } else if (preset !== "all") {
    const from = add(last, 1 - Number(preset));
    // Other events may be older than the first sign-in.
    range.from = from > first || address.event ? from : first;
  }
  const days = daysIn(range.from, range.to);
  return {
    preset,
    range,
    period: address.period ?? (days <= maxDays ? "DAY" : days <= 6 * maxDays ? "WEEK" : "MONTH"),
  };
}
