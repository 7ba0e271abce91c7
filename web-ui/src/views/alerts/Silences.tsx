import type { Page } from "../../api/types";
import { useApi } from "../../api/useApi";
import { Ago, Until } from "../../components/Age";
import { ChoiceFilter } from "../../components/Filters";
import { Notice } from "../../components/Notices";
import { PagedTable } from "../../components/PagedTable";
import { Status } from "../../components/Status";
import type { Column } from "../../components/Table";
import { plural } from "../../format";
import { pagePath } from "../../paging";
import type { Route } from "../../route";
import { ANY_RESOURCE } from "./match";
import type { Match, Silence } from "./types";
import { useWrite } from "./useWrite";

export function Silences({ route, mayEnd }: { route: Route; mayEnd: boolean }) {
  const silences = useApi<Page<Silence>>(pagePath("silences", route, ["state"]));
  const { write, busy, refusal } = useWrite();
  const columns: Column<Silence>[] = [
    { title: "State", cell: ({ state }) => <Status word={state} /> },
    { title: "Matches", size: "main", cell: ({ match }) => <Matchers match={match} /> },
    {
      title: "Reason",
      size: "wide",
      cell: ({ reason, createdBy }) => (
        <>
          <p class="excerpt">{reason}</p>
          {createdBy && <p class="muted excerpt">by {createdBy}</p>}
        </>
      ),
    },
    { title: "Covers", cell: ({ state, alerts }) => state === "active" && plural(alerts, "alert") },
    {
      title: "Starts",
      cell: ({ state, startsAt }) => <When at={startsAt} ahead={state === "scheduled"} />,
    },
    { title: "Ends", cell: ({ state, endsAt }) => <When at={endsAt} ahead={state !== "ended"} /> },
  ];
  if (mayEnd) {
    columns.push({
      title: "Action",
      cell: ({ id, state }) =>
        state !== "ended" && (
          <button
            type="button"
            disabled={busy}
            onClick={() => write("DELETE", `silences/${encodeURIComponent(id)}`)}
          >
            End now
          </button>
        ),
    });
  }
  return (
    <>
      {refusal && (
        <Notice tone="bad">
          <span role="alert">{refusal}</span>
        </Notice>
      )}
      <div class="filters">
        <ChoiceFilter
          route={route}
          name="state"
          label="State"
          choices={["active", "scheduled", "ended"]}
        />
      </div>
      <PagedTable
        of={silences}
        route={route}
        label="Silences"
        columns={columns}
        keyOf={({ id }) => id}
        empty="No silences here. Make one with Silence on an alert, or with New silence ahead of planned work."
      />
    </>
  );
}

function When({ at, ahead }: { at: string; ahead: boolean }) {
  return ahead ? (
    <span title={new Date(at).toString()}>
      in <Until at={at} />
    </span>
  ) : (
    <Ago at={at} />
  );
}

function Matchers({ match }: { match: Match }) {
  const parts = [
    ["code", match.code.join(", ")],
    ["resource", match.resource === ANY_RESOURCE ? "" : match.resource],
    ["labels", match.selector],
    ["severity", match.severity.join(", ")],
  ].filter(([, value]) => value);
  if (parts.length === 0) return <strong>Everything</strong>;
  return (
    <>
      {parts.map(([name, value]) => (
        <p key={name}>
          <span class="kind">{name}</span> <code>{value}</code>
        </p>
      ))}
    </>
  );
}
