import { useAddress, useLasting } from "../address";
import { type Parts, useCohortReport } from "../api/cohort";
import { ActiveUsersDocument, ActivityDocument, type ActivityQuery } from "../api/generated";
import { habits } from "../conditions";
import { add } from "../dates";
import { date, number, periodStart } from "../format";
import { Chart } from "../parts/Chart";
import { Link } from "../parts/Link";
import { CohortPanel } from "../parts/Panel";
import { SizePanel } from "../parts/SizePanel";
import { SpanControls } from "../parts/SpanControls";
import { Table } from "../parts/Table";
import { Tiles } from "../parts/Tiles";
import { sheetOf } from "../sheet";
import { covers, useEnd, useSpan, useTimeline } from "../timeline";

export function Overview() {
  return (
    <>
      <Activity />
      {!useTimeline().ended && (
        <div className="columns">
          <Habit name="everyDay" hint="Signed in on each day of this week, today included." />
          <Habit name="atRisk" hint="On a streak of 2 days or more, and not yet in today." />
        </div>
      )}
      <ActiveUsers />
    </>
  );
}

function Habit({ name, hint }: { name: keyof typeof habits; hint: string }) {
  const members = <Link to={{ view: "members", only: name, ...useLasting() }}>See who</Link>;
  return (
    <SizePanel
      {...habits[name]}
      hint={
        <>
          {hint} {members}
        </>
      }
    />
  );
}

const names = ["Today so far", "DAU", "WAU", "MAU"];

const counts = ({ today, dau, wau, mau }: ActivityQuery["cohort"]) =>
  [today, dau, wau, mau].map(([point]) => point?.count ?? null);

function Activity() {
  const { last, ended } = useTimeline();
  const whole = ended ? last : add(last, -1);
  const report = useCohortReport(ActivityDocument, {
    lastWholeDay: { from: whole, to: whole },
    lastDay: { from: last, to: last },
  });
  const until = ended ? date(last) : "today";
  const details = ["users signed in", ended ? `on ${until}` : "yesterday", `7 days to ${until}`, `30 days to ${until}`];
  const sheet = (data: Parts<ActivityQuery["cohort"]>) => sheetOf(data, names, (cohort) => [counts(cohort)]);
  return (
    <CohortPanel title="Activity" report={report} sheet={sheet}>
      {(data) =>
        data.trait ? (
          <Table sheet={sheet(data)} />
        ) : (
          <Tiles
            tiles={names.map((name, index) => ({
              name,
              value: number(sheet(data).rows[0]?.[index] as number),
              detail: details[index],
            }))}
          />
        )
      }
    </CohortPanel>
  );
}

function ActiveUsers() {
  const { event } = useAddress();
  const span = useSpan(useTimeline().ended ? "all" : "90", 120);
  const { range, period } = span;
  const end = useEnd(event);
  const report = useCohortReport(ActiveUsersDocument, { range, period, event });
  const isFinal = (point: { start: string; complete: boolean }) => point.complete && covers(end, point.start, period);
  return (
    <CohortPanel
      chart
      title="Active users"
      controls={<SpanControls span={span} />}
      report={report}
      sheet={(data) =>
        sheetOf(data, ["Start", "Users", "Complete"], ({ activeUsers }) =>
          activeUsers.map((point) => [point.start, point.count, isFinal(point)]),
        )
      }
    >
      {({ parts }) => (
        <Chart
          type="line"
          description="Active users in each period"
          labels={parts[0]?.cohort.activeUsers.map(({ start }) => periodStart(start, period)) ?? []}
          series={parts.map(({ label, cohort: { activeUsers } }) => ({
            label,
            values: activeUsers.map(({ count }) => count),
            complete: activeUsers.filter(isFinal).length,
          }))}
        />
      )}
    </CohortPanel>
  );
}
