import { useQuery } from "@apollo/client/react";
import { useState } from "react";
import { type DayFragment, type DayStatus, MonthDocument, type ScreenFragment } from "./generated";

// A date has no zone. `new Date` reads it as UTC, so it must be shown as UTC too.
const show = (date: string, format: Intl.DateTimeFormatOptions) =>
  new Date(date).toLocaleDateString(undefined, { ...format, timeZone: "UTC" });
const weekday = (day: DayFragment | undefined) => (day ? new Date(day.date).getUTCDay() : 0);

const marks: Partial<Record<DayStatus, string>> = { SIGNED_IN: "✓", MADE_UP: "↺", FROZEN: "❄", MISSED: "×" };

interface DayProps {
  day: DayFragment;
  label: Intl.DateTimeFormatOptions;
  column?: number;
  onMakeUp: (date: string) => void;
}

export function Day({ day: { date, status, points, canMakeUp }, label, column, onMakeUp }: DayProps) {
  return (
    <li data-date={date} data-status={status} style={{ gridColumnStart: column }}>
      <small>{show(date, label)}</small>
      {canMakeUp ? (
        <button
          type="button"
          aria-label={`Make up ${show(date, { dateStyle: "long" })}`}
          onClick={() => onMakeUp(date)}
        >
          ↺
        </button>
      ) : (
        <span title={status.toLowerCase().replace("_", " ")}>{marks[status] ?? (points ? `+${points}` : "")}</span>
      )}
    </li>
  );
}

interface MonthProps {
  today: string;
  /** This week's days, which tell on which weekday the server starts a week. */
  week: DayFragment[];
  rewards: ScreenFragment["rewards"];
  onMakeUp: (date: string) => void;
}

export function Month({ today, week, rewards, onMakeUp }: MonthProps) {
  const [offset, setOffset] = useState(0);
  const first = new Date(today);
  first.setUTCMonth(first.getUTCMonth() + offset, 1);
  const month = first.toISOString().slice(0, 7);
  // A change to one month can alter another (a streak's points, what can be made up), so always ask.
  const { data, error } = useQuery(MonthDocument, { variables: { month }, fetchPolicy: "cache-and-network" });

  return (
    <section aria-label="Calendar">
      <header>
        <button type="button" aria-label="Previous month" onClick={() => setOffset(offset - 1)}>
          ‹
        </button>
        <h2>{show(month, { month: "long", year: "numeric" })}</h2>
        <button type="button" aria-label="Next month" disabled={offset === 0} onClick={() => setOffset(offset + 1)}>
          ›
        </button>
      </header>
      {error && <p role="alert">{error.message}</p>}
      <div className="days" aria-hidden>
        {week.map(({ date }) => (
          <small key={date}>{show(date, { weekday: "narrow" })}</small>
        ))}
      </div>
      <ol className="days">
        {data?.me.calendar.days.map((day) => (
          <Day
            key={day.date}
            day={day}
            label={{ day: "numeric" }}
            column={((weekday(day) - weekday(week[0]) + 7) % 7) + 1}
            onMakeUp={onMakeUp}
          />
        ))}
      </ol>
      <p>
        Press ↺ to make up a missed day{rewards.makeUpCost > 0 && ` for ${rewards.makeUpCost} points`}:{" "}
        {rewards.makeUpsLeft} left this month.
      </p>
    </section>
  );
}
