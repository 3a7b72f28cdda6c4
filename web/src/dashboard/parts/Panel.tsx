import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useId } from "react";
import { graphiqlLink, type Report } from "../api/client";
import { maxParts, type Parts } from "../api/cohort";
import { count } from "../format";
import { download, type Sheet } from "../sheet";
import { Numbers } from "./Table";

/** Shows that an answer is on its way, or why there is none, or else the answer. */
export function Outcome<Data>({
  result,
  children,
}: {
  result: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}) {
  if (result.isSuccess) return children(result.data);
  if (result.isPending || result.isFetching) return <output className="loading">Loading…</output>;
  return (
    <p role="alert">
      {result.error.message}{" "}
      <button type="button" onClick={() => result.refetch()}>
        Try again
      </button>
    </p>
  );
}

interface Props<Data> {
  title: string;
  hint?: ReactNode;
  controls?: ReactNode;
  report: Report<Data>;
  sheet: (data: Data) => Sheet;
  children: (data: Data) => ReactNode;
}

/** One query's answer, with a download of it and a link to the query. */
export function Panel<Data>({ title, hint, controls, report: { request, result }, sheet, children }: Props<Data>) {
  const heading = useId();
  return (
    <section className="panel" aria-labelledby={heading} aria-busy={result.isFetching}>
      <header>
        <h2 id={heading}>{title}</h2>
        <div className="actions">
          <button
            type="button"
            disabled={!result.isSuccess}
            onClick={() => result.isSuccess && download(title, sheet(result.data))}
          >
            CSV
          </button>
          <a href={graphiqlLink(request)} title="Open this query in GraphiQL">
            Query
          </a>
        </div>
      </header>
      {hint && <p className="hint">{hint}</p>}
      {controls && <div className="controls">{controls}</div>}
      <Outcome result={result}>{children}</Outcome>
    </section>
  );
}

/** A panel for a report on the cohort. With `chart`, its numbers also fold out as a table. */
export function CohortPanel<Cohort>({ chart, children, ...panel }: Props<Parts<Cohort>> & { chart?: boolean }) {
  return (
    <Panel {...panel}>
      {(data) =>
        data.parts.length === 0 ? (
          <p className="blank">No users match.</p>
        ) : (
          <>
            {children(data)}
            {!!data.omitted && (
              <p className="hint">
                The {maxParts} largest parts; {count(data.omitted, "other")} left out.
              </p>
            )}
            {chart && <Numbers sheet={panel.sheet(data)} />}
          </>
        )
      }
    </Panel>
  );
}
