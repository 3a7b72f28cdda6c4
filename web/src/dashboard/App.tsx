import { useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { signOut } from "../shared/session";
import { type Address, AddressContext, useAddress, useLasting, useParsedAddress } from "./address";
import { useReport } from "./api/client";
import { CatalogDocument } from "./api/generated";
import { CatalogContext, useCatalog } from "./catalog";
import { date } from "./format";
import { CohortBuilder } from "./parts/CohortBuilder";
import { Link } from "./parts/Link";
import { Outcome } from "./parts/Panel";
import { useTimeline } from "./timeline";
import { Empty } from "./views/Empty";
import { Leaderboards } from "./views/Leaderboards";
import { Lifecycle } from "./views/Lifecycle";
import { Members } from "./views/Members";
import { Overview } from "./views/Overview";
import { Retention } from "./views/Retention";
import { Stickiness } from "./views/Stickiness";
import { User } from "./views/User";

const views = {
  overview: { title: "Overview", Body: Overview, ofCohort: true },
  retention: { title: "Retention", Body: Retention, ofCohort: true },
  lifecycle: { title: "Lifecycle", Body: Lifecycle, ofCohort: true },
  stickiness: { title: "Stickiness", Body: Stickiness, ofCohort: true },
  members: { title: "Members", Body: Members, ofCohort: true },
  leaderboards: { title: "Leaderboards", Body: Leaderboards, ofCohort: false },
  user: { title: "User", Body: User, ofCohort: false },
};

export function App() {
  const address = useParsedAddress();
  return (
    <AddressContext value={typeof address === "string" ? {} : address}>
      <Header />
      <main>
        {typeof address === "string" ? (
          <p role="alert">
            This link has a bad “{address}”. <Link to={{}}>Start again</Link>
          </p>
        ) : (
          <WithCatalog key={address.view} />
        )}
      </main>
    </AddressContext>
  );
}

/** Made anew for each view, so that a tab left open overnight learns the new date. */
function WithCatalog() {
  const { result } = useReport(CatalogDocument, {});
  return (
    <Outcome result={result}>
      {({ catalog }) => (
        <CatalogContext value={catalog}>
          <View />
        </CatalogContext>
      )}
    </Outcome>
  );
}

function Header() {
  const { view: current = "overview" } = useAddress();
  const lasting = useLasting();
  const client = useQueryClient();
  return (
    <header className="top">
      <strong>
        <img src="/assets/icon.svg" alt="" width="22" height="22" /> Punchcard
      </strong>
      <nav aria-label="Views">
        {Object.entries(views).map(([name, { title }]) => (
          <Link
            key={name}
            to={{ view: name === "overview" ? undefined : (name as Address["view"]), ...lasting }}
            aria-current={name === current ? "page" : undefined}
          >
            {title}
          </Link>
        ))}
      </nav>
      <div className="actions">
        <button type="button" onClick={() => client.invalidateQueries()}>
          Refresh
        </button>
        <a href="/graphiql">GraphiQL</a>
        <button type="button" onClick={signOut}>
          Sign out
        </button>
      </div>
    </header>
  );
}

function View() {
  const { view } = useAddress();
  const { firstDate, events, today, timeZone } = useCatalog();
  const { ended, last } = useTimeline();
  const lasting = useLasting();
  const { title, Body, ofCohort } = views[view ?? "overview"];
  useEffect(() => {
    document.title = `${title} · Punchcard`;
  }, [title]);

  if (firstDate === null && events.length === 0 && view !== "user" && view !== "members") return <Empty />;
  return (
    <>
      <h1 className="unseen">{title}</h1>
      {ended && ofCohort && (
        <p className="notice">
          The last sign-in was on {date(last)}, so ranges and reports end there.{" "}
          {!view && <Link to={{ view: "retention", ...lasting }}>See retention</Link>}
        </p>
      )}
      {ofCohort && <CohortBuilder />}
      <Body />
      <footer>
        Today is {date(today)} on the server ({timeZone}). <a href="/assets/licenses.txt">Licences</a>
      </footer>
    </>
  );
}
