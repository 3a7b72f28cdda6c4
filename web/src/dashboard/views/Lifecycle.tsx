import { useAddress } from "../address";
import { useCohortReport } from "../api/cohort";
import { LifecycleDocument, type LifecycleQuery } from "../api/generated";
import { number, periodStart } from "../format";
import { Chart, palette } from "../parts/Chart";
import { CohortPanel } from "../parts/Panel";
import { SpanControls } from "../parts/SpanControls";
import { sheetOf } from "../sheet";
import { covers, useEnd, useSpan, useTimeline } from "../timeline";

type Point = LifecycleQuery["cohort"]["lifecycle"][number];

const stages = [
  { key: "returning", label: "Returning", color: palette[2], sign: 1 },
  { key: "resurrected", label: "Resurrected", color: palette[5], sign: 1 },
  { key: "new", label: "New", color: palette[0], sign: 1 },
  { key: "dormant", label: "Dormant", color: palette[7], sign: -1 },
] as const;

export function Lifecycle() {
  const { event } = useAddress();
  const span = useSpan(useTimeline().ended ? "730" : "90");
  const { range, period } = span;
  const end = useEnd(event);
  const report = useCohortReport(LifecycleDocument, { range, period, event });
  const isFinal = (point: Point) => point.complete && covers(end, point.start, period);
  return (
    <CohortPanel
      chart
      title="Lifecycle"
      hint="Who was active in each period: again, back after a gap, or for the first time. Below the line, who stopped. Pale bars are unfinished."
      controls={<SpanControls span={span} />}
      report={report}
      sheet={(data) =>
        sheetOf(data, ["Start", ...stages.map(({ label }) => label), "Quick ratio", "Complete"], ({ lifecycle }) =>
          lifecycle.map((point) => [
            point.start,
            ...stages.map(({ key }) => point[key]),
            point.quickRatio,
            isFinal(point),
          ]),
        )
      }
    >
      {({ trait, parts }) => (
        <div className={trait && "columns"}>
          {parts.map(({ label, cohort: { lifecycle } }, index) => {
            const latest = lifecycle.findLast(isFinal);
            return (
              <div key={index}>
                {trait && <h3>{label}</h3>}
                <Chart
                  stacked
                  type="bar"
                  description={`Lifecycle: ${label}`}
                  labels={lifecycle.map(({ start }) => periodStart(start, period))}
                  series={stages.map(({ key, label, color, sign }) => ({
                    label,
                    color,
                    values: lifecycle.map((point) => sign * point[key]),
                    complete: lifecycle.filter(isFinal).length,
                  }))}
                />
                {latest?.quickRatio != null && (
                  <p className="hint">
                    Quick ratio in the last whole {period.toLowerCase()}: <b>{number(latest.quickRatio)}</b> gained for
                    each user lost.
                  </p>
                )}
              </div>
            );
          })}
        </div>
      )}
    </CohortPanel>
  );
}
