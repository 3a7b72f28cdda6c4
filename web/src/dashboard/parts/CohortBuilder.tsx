import { useRef } from "react";
import { useAddress, useChange } from "../address";
import { useReport } from "../api/client";
import { useWhere } from "../api/cohort";
import { SizeDocument } from "../api/generated";
import { useCatalog } from "../catalog";
import type { Condition } from "../conditions";
import { add } from "../dates";
import { count, percent } from "../format";
import { useTimeline } from "../timeline";
import { ConditionRow } from "./ConditionRow";
import { namesAsOptions, Select } from "./fields";

export function CohortBuilder() {
  const { cohort = [], match, breakdown } = useAddress();
  const { traits } = useCatalog();
  const { last, ended } = useTimeline();
  const change = useChange();
  const size = useReport(SizeDocument, { where: useWhere() }).result;
  const addButton = useRef<HTMLButtonElement>(null);
  const fresh: Condition = ended
    ? { kind: "anyDay", span: "custom", from: add(last, -29), to: last }
    : { kind: "anyDay" };

  function remove(index: number) {
    change({ cohort: cohort.toSpliced(index, 1) });
    addButton.current?.focus();
  }

  return (
    <section className="panel builder" aria-label="Cohort" aria-busy={size.isFetching}>
      <div className="row">
        <h2>{cohort.length ? "Users who" : "Everyone"}</h2>
        {cohort.length > 1 && (
          <Select
            bare
            label="Conditions to meet"
            value={match}
            options={[
              [undefined, "meet all of these"],
              ["any", "meet any of these"],
            ]}
            onChange={(match) => change({ match })}
          />
        )}
        <output className="hint">
          {size.isSuccess && count(size.data.cohort.count, "user")}
          {size.isSuccess && cohort.length > 0 && `, ${percent(size.data.cohort.share)} of all`}
        </output>
        <div className="row end">
          <button type="button" ref={addButton} onClick={() => change({ cohort: [...cohort, fresh] })}>
            Add condition
          </button>
          {(traits.length > 0 || breakdown) && (
            <Select
              label="Break down by"
              value={breakdown}
              options={[[undefined, "nothing"], ...namesAsOptions(traits.map(({ key }) => key))]}
              onChange={(breakdown) => change({ breakdown })}
            />
          )}
        </div>
      </div>
      {cohort.map((condition, index) => (
        <ConditionRow
          key={index}
          name={`Condition ${index + 1}`}
          condition={condition}
          onChange={(changed) => change({ cohort: cohort.with(index, changed) })}
          onRemove={() => remove(index)}
        />
      ))}
    </section>
  );
}
