import { useAddress, useChange } from "../address";
import { periodNames } from "../format";
import type { Preset, Span } from "../timeline";
import { DateInput, EventSelect, type Option, optionsOf, Select } from "./fields";

const presets: Option<Preset>[] = [
  ["7", "Last 7 days"],
  ["30", "Last 30 days"],
  ["90", "Last 90 days"],
  ["365", "Last year"],
  ["730", "Last 2 years"],
  ["all", "All time"],
  ["custom", "Custom"],
];

/** The range, period and event of a report. */
export function SpanControls({ span: { preset, range, period }, periods = true }: { span: Span; periods?: boolean }) {
  const { event } = useAddress();
  const change = useChange();
  const choose = (chosen: Preset) =>
    change({ range: chosen, ...(chosen === "custom" ? range : { from: undefined, to: undefined }) });
  return (
    <>
      <Select label="Range" value={preset} options={presets} onChange={choose} />
      {preset === "custom" && (
        <>
          <DateInput label="From" value={range.from} onChange={(from) => change({ from })} />
          <DateInput label="To" value={range.to} onChange={(to) => change({ to })} />
        </>
      )}
      {periods && (
        <Select
          label="Period"
          value={period}
          options={optionsOf(periodNames)}
          onChange={(period) => change({ period })}
        />
      )}
      <EventSelect label="Event" value={event} onChange={(event) => change({ event })} />
    </>
  );
}
