import { useAddress, useChange } from "../address";
import { type Parts, useCohortReport } from "../api/cohort";
import {
  type Period,
  RetentionDocument,
  type RetentionEntry,
  type RetentionMode,
  type RetentionQuery,
} from "../api/generated";
import { daysIn } from "../dates";
import { periodNames, periodStart } from "../format";
import { Chart, palette, type Series } from "../parts/Chart";
import { EventSelect, optionsOf, Select } from "../parts/fields";
import { HeatMap } from "../parts/HeatMap";
import { CohortPanel } from "../parts/Panel";
import { SpanControls } from "../parts/SpanControls";
import { begunColumns, endingOn, type Grid } from "../retention";
import { sheetOf } from "../sheet";
import { useEnd, useSpan, useTimeline } from "../timeline";

const entries: Record<RetentionEntry, string> = {
  FIRST_EVER: "First time ever",
  FIRST_IN_RANGE: "First time in range",
  RECURRING: "Every active period",
};

// With a column for every period, WITHIN is the same as ON.
const modes: Record<Exclude<RetentionMode, "WITHIN">, string> = {
  ON: "In that period",
  ON_OR_AFTER: "Then or later",
  CONSECUTIVE: "In every period",
};

const shortestDays: Record<Period, number> = { DAY: 1, WEEK: 7, MONTH: 28 };
const maxPeriods: Record<Period, number> = { DAY: 30, WEEK: 26, MONTH: 24 };

export function Retention() {
  const { event, returnEvent, entry = "FIRST_EVER", mode = "ON", cells } = useAddress();
  const change = useChange();
  const { last, ended } = useTimeline();
  const span = useSpan(ended ? "730" : "90");
  const { range, period } = span;
  // Enough columns to follow the first row up to the last day on record.
  const periods = Math.max(1, Math.min(maxPeriods[period], Math.ceil(daysIn(range.from, last) / shortestDays[period])));
  const report = useCohortReport(RetentionDocument, {
    range,
    period,
    periods,
    entry,
    mode,
    entryEvent: event,
    returnEvent,
  });
  const end = useEnd(returnEvent);
  const gridOf = ({ retention }: RetentionQuery["cohort"]) => endingOn(end, retention, period);
  const columns = Array.from({ length: periods + 1 }, (_, offset) => `${periodNames[period]} ${offset}`);

  function curves({ trait, parts }: Parts<RetentionQuery["cohort"]>): Series[] {
    return parts.flatMap(({ label, cohort }) => {
      const grid = gridOf(cohort);
      return trait
        ? { label, values: grid.average }
        : [{ label: "Average", values: grid.average }, ...rowCurves(grid, period)];
    });
  }

  return (
    <CohortPanel
      title="Retention"
      hint="Of the users who entered in each period, how many came back. Bold curves are averages; thin ones are single rows."
      controls={
        <>
          <SpanControls span={span} />
          <EventSelect label="Return event" value={returnEvent} onChange={(returnEvent) => change({ returnEvent })} />
          <Select
            label="Users enter"
            value={entry}
            options={optionsOf(entries)}
            onChange={(entry) => change({ entry })}
          />
          <Select label="Came back" value={mode} options={optionsOf(modes)} onChange={(mode) => change({ mode })} />
          <Select
            label="Cells show"
            value={cells}
            options={[
              [undefined, "Percent"],
              ["users", "Users"],
            ]}
            onChange={(cells) => change({ cells })}
          />
        </>
      }
      report={report}
      sheet={(data) =>
        sheetOf(data, ["Start", "Users", "Complete cells", ...columns], (cohort) =>
          gridOf(cohort).rows.map((row) => [row.start, row.size, row.completeCells, ...row.retained]),
        )
      }
    >
      {(data) => {
        const width = Math.max(...data.parts.map(({ cohort }) => begunColumns(gridOf(cohort))));
        return (
          <>
            <Chart
              rates
              type="line"
              description="Retention curves; the table below holds their numbers"
              labels={columns.slice(0, width)}
              series={curves(data).map((curve) => ({ ...curve, values: curve.values.slice(0, width) }))}
            />
            {data.parts.map(({ label, cohort }, index) => (
              <div key={index}>
                {data.trait && <h3>{label}</h3>}
                <HeatMap grid={gridOf(cohort)} period={period} showUsers={cells === "users"} />
              </div>
            ))}
            <p className="hint">
              * Unfinished, and left out of the curves and of the average, which is weighted by users.
            </p>
          </>
        );
      }}
    </CohortPanel>
  );
}

/** The latest rows, to show the spread around the average. */
function rowCurves({ rows }: Grid, period: Period): Series[] {
  return rows.slice(-30).map(({ start, rates, completeCells }) => ({
    label: periodStart(start, period),
    values: rates.slice(0, completeCells),
    color: palette[0],
    faint: true,
  }));
}
