import type { Problem } from "../../api/types";
import { Ago } from "../../components/Age";
import { ResourceLink } from "../../components/Names";
import { type Column, Table } from "../../components/Table";
import { timelineHref } from "../../links";
import { type Change, groupBy } from "../../recent/spans";
import type { Recent } from "../../recent/useRecent";
import { findingId } from "../../route";
import { ProblemSpark, problemOf } from "./ProblemSpark";

const SHOWN = 5;

/** What paged someone may be over by the time they look, or be between two flaps. */
export function Cleared({ recent, open }: { recent: Recent; open: Problem[] }) {
  const stillOpen = new Set(open.map(findingId));
  const cleared = [...groupBy(recent.changes, problemOf)].flatMap(([id, [latest]]) =>
    latest && !latest.to && !stillOpen.has(id) ? [latest] : [],
  );
  if (cleared.length === 0) return null;
  const columns: Column<Change>[] = [
    {
      title: "Problem",
      size: "main",
      cell: ({ code, resource }) => (
        <div class="title">
          {code} <ResourceLink resource={resource} />
        </div>
      ),
    },
    { title: "Ended", cell: ({ at }) => <Ago at={at} /> },
    {
      title: "Last hour",
      cell: ({ code, resource }) => (
        <ProblemSpark subject={{ code: code ?? "", resource }} recent={recent} />
      ),
    },
  ];
  return (
    <section>
      <h2>
        Recently ended <small>Cleared, or the proxy left.</small>
      </h2>
      <Table
        label="Recently ended"
        columns={columns}
        rows={cleared.slice(0, SHOWN)}
        keyOf={problemOf}
      />
      <p class="pager">
        <a href={timelineHref({ kind: "finding" })}>See all in the timeline</a>
      </p>
    </section>
  );
}
