import { ALERT_STATES } from "../../api/types";
import { useApi } from "../../api/useApi";
import { Age } from "../../components/Age";
import { Facets } from "../../components/Facets";
import { AppliedFilter, ClearFilters, SearchFilter } from "../../components/Filters";
import { Labels, ResourceLink } from "../../components/Names";
import { PagedTable } from "../../components/PagedTable";
import { Status } from "../../components/Status";
import type { Column } from "../../components/Table";
import { share } from "../../format";
import { evidenceHref, proxiesHref } from "../../links";
import { pagePath } from "../../paging";
import { href, type Route } from "../../route";
import { isFolded, matchOf, proxiesWith } from "./match";
import { type Alert, type AlertPage, type Match, PROXIES_UNKNOWN } from "./types";

const FILTERS = ["q", "state", "receiver", "code"];
const OUTAGE = "control-plane-disconnected";

export function CurrentAlerts({
  route,
  onSilence,
}: {
  route: Route;
  onSilence: ((match: Match) => void) | null;
}) {
  const alerts = useApi<AlertPage>(pagePath("alerts", route, FILTERS));
  const filtering = FILTERS.some((name) => route.query.get(name));
  const columns: Column<Alert>[] = [
    { title: "State", cell: ({ state }) => <Status word={state} /> },
    { title: "Alert", size: "main", cell: (alert) => <Description alert={alert} /> },
    {
      title: "Notification",
      size: "wide",
      cell: (alert) => (
        <p class="muted">
          <Why alert={alert} /> {alert.flapping && "It is flapping, so it resolves more slowly."}
        </p>
      ),
    },
    { title: "Severity", cell: ({ severity }) => <Status word={severity} /> },
    {
      title: "On",
      cell: (alert) =>
        alert.total > 0 && (
          <a href={proxiesHref(proxiesWith(alert))}>{share(alert.affected, alert.total)}</a>
        ),
    },
    { title: "For", cell: ({ startsAt }) => <Age of={startsAt} /> },
  ];
  if (onSilence) {
    columns.push({
      title: "Action",
      cell: (alert) =>
        alert.state !== "silenced" && (
          <button type="button" onClick={() => onSilence(matchOf(alert))}>
            Silence
          </button>
        ),
    });
  }
  return (
    <>
      {(filtering || alerts.data?.total !== 0) && (
        <div class="filters">
          <SearchFilter route={route} name="q" label="Search alerts" />
          <Facets
            route={route}
            name="state"
            label="State"
            choices={ALERT_STATES}
            counts={alerts.data?.states}
          />
          <AppliedFilter route={route} name="receiver" label="Receiver" />
          <AppliedFilter route={route} name="code" label="Code" />
          <ClearFilters route={route} names={FILTERS} />
        </div>
      )}
      <PagedTable
        of={alerts}
        route={route}
        label="Alerts"
        columns={columns}
        keyOf={({ id }) => id}
        empty={
          filtering
            ? "No alert matches these filters."
            : "No alerts. Errors, control-plane outages, expiring certificates and many unknown proxies will appear here."
        }
      />
    </>
  );
}

function Description({ alert }: { alert: Alert }) {
  return (
    <>
      <div class="title">
        <a href={problemHref(alert)}>{alert.code}</a>
        {alert.resource.type !== "proxy" && <ResourceLink resource={alert.resource} />}
        {isFolded(alert) && <span class="kind">many more</span>}
        <Labels labels={alert.labels} />
      </div>
      <p class="excerpt">{alert.message}</p>
    </>
  );
}

function problemHref(alert: Alert): string {
  if (alert.code === PROXIES_UNKNOWN) return proxiesHref({ verdict: "unknown" });
  if (isFolded(alert)) return href([], { q: alert.code });
  // What is resolving has no finding left to open.
  if (alert.state === "resolving") return href(["timeline"], { code: alert.code });
  // An alert that no proxy has is about a source.
  return alert.proxies.length > 0 ? evidenceHref(alert) : href(["sources"], { ok: "false" });
}

function Why({ alert: { state, receivers, silencedBy } }: { alert: Alert }) {
  const whom = receivers.join(", ");
  switch (state) {
    case "silenced":
      return (
        <>
          Covered by{" "}
          <a href={href(["alerts"], { show: "silences", state: "active" })}>
            {silencedBy.length > 1 ? `${silencedBy.length} silences` : "a silence"}
          </a>
          .
        </>
      );
    case "held":
      return (
        <>
          Held back: a <a href={href(["alerts"], { code: OUTAGE })}>control-plane outage</a>{" "}
          explains it.
        </>
      );
    case "resolving":
      return <>Gone. It resolves if it stays away.</>;
    case "pending":
      return (
        <>Too new to fire. {whom ? `If it lasts, it goes to ${whom}.` : "No receiver takes it."}</>
      );
    default:
      return <>{whom ? `Goes to ${whom}.` : "Sent nowhere: no receiver takes it."}</>;
  }
}
