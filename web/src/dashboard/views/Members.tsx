import { useMutation } from "@tanstack/react-query";
import { useAddress, useChange } from "../address";
import { ask, useReport } from "../api/client";
import { useWhere } from "../api/cohort";
import {
  type CohortFilter,
  MemberIdsDocument,
  type MemberIdsQuery,
  MembersDocument,
  type MembersQuery,
} from "../api/generated";
import { useCatalog } from "../catalog";
import { habits } from "../conditions";
import { number } from "../format";
import { Select } from "../parts/fields";
import { Link } from "../parts/Link";
import { Panel } from "../parts/Panel";
import { SizePanel } from "../parts/SizePanel";
import { Table } from "../parts/Table";
import { download, type Sheet } from "../sheet";

/** About as many rows as a spreadsheet holds. */
const maxDownload = 1_000_000;

async function downloadIds(where: CohortFilter | undefined) {
  const rows: string[][] = [];
  let after: string | null = null;
  do {
    const { cohort }: MemberIdsQuery = await ask(MemberIdsDocument, { where, after });
    if (cohort.count > maxDownload) {
      throw new Error(
        `A download holds up to ${number(maxDownload)} ids. For more, run: punchcard report users --format csv`,
      );
    }
    rows.push(...cohort.users.nodes.map(({ id }) => [id]));
    after = cohort.users.pageInfo.hasNextPage ? cohort.users.pageInfo.endCursor : null;
  } while (after);
  download("Member ids", { head: ["user_id"], rows });
}

export function Members() {
  const address = useAddress();
  const { only, after, breakdown } = address;
  const change = useChange();
  const keys = useCatalog().traits.map(({ key }) => key);
  const habit = only && habits[only].where;
  const where = useWhere(habit);
  const report = useReport(MembersDocument, { where, after });
  const ids = useMutation({ mutationFn: downloadIds, networkMode: "always" });

  const sheet = ({ cohort }: MembersQuery): Sheet => ({
    head: ["User", "First sign-in", "Last sign-in", "Days", "Streak", ...keys],
    rows: cohort.users.nodes.map((user) => [
      user.id,
      user.firstSignInDate,
      user.lastSignInDate,
      user.signedInCount,
      user.streak.current,
      ...keys.map((key) => user.traits?.find((trait) => trait.key === key)?.value ?? null),
    ]),
  });

  return (
    <>
      {(breakdown || only) && <SizePanel title={only ? habits[only].title : `Users by ${breakdown}`} where={habit} />}
      <Panel
        title="Members"
        controls={
          <>
            <Select
              label="Show"
              value={only}
              options={[
                [undefined, "Everyone in the cohort"],
                ["everyDay", habits.everyDay.title],
                ["atRisk", habits.atRisk.title],
              ]}
              onChange={(only) => change({ only })}
            />
            <button type="button" disabled={ids.isPending} onClick={() => ids.mutate(where)}>
              {ids.isPending ? "Downloading…" : "Download all ids"}
            </button>
            {ids.isError && <p role="alert">{ids.error.message}</p>}
          </>
        }
        report={report}
        sheet={sheet}
      >
        {(data) => {
          const { nodes, pageInfo } = data.cohort.users;
          return (
            <>
              {nodes.length ? <Table sheet={sheet(data)} userColumn={0} /> : <p className="blank">No users match.</p>}
              <nav className="row" aria-label="Pages">
                {after && <Link to={{ ...address, after: undefined }}>First page</Link>}
                {pageInfo.hasNextPage && (
                  <Link to={{ ...address, after: pageInfo.endCursor ?? undefined }}>Next page</Link>
                )}
              </nav>
            </>
          );
        }}
      </Panel>
    </>
  );
}
