import type { Page, Source, Summary } from "../../api/types";
import { useApi } from "../../api/useApi";
import { Ago } from "../../components/Age";
import { ProxyLink } from "../../components/Names";
import { NoProxies } from "../../components/NoProxies";
import { Answer } from "../../components/Notices";
import { Pager } from "../../components/Pager";
import { Status } from "../../components/Status";
import { type Column, Table } from "../../components/Table";
import { count } from "../../format";
import { pagePath } from "../../paging";
import type { Route } from "../../route";

const COLUMNS: Column<Source>[] = [
  {
    title: "Source",
    size: "wide",
    cell: ({ kind, address }) => (
      <>
        <span class="kind">{kind}</span> <code>{address}</code>
      </>
    ),
  },
  {
    title: "Status",
    cell: ({ ok, error }) => <Status word={ok ? "ok" : error ? "failing" : "pending"} />,
  },
  { title: "Error", size: "main", cell: ({ error }) => error && <p>{error}</p> },
  { title: "Proxy", size: "wide", cell: ({ proxy }) => proxy && <ProxyLink id={proxy} /> },
  {
    title: "Last success",
    cell: (source) => (
      <span class="muted">
        <Ago at={source.lastSuccessAt} />
      </span>
    ),
  },
];

export function SourcesView({ route, summary }: { route: Route; summary: Summary }) {
  const sources = useApi<Page<Source>>(pagePath("sources", route));
  if (sources.data?.total === 0) return <NoProxies />;
  return (
    <section>
      <div class="heading">
        <h1>Sources</h1>
        {sources.data && (
          <p class="muted">
            {count(summary.sourcesFailing)} of {count(sources.data.total)} failing
          </p>
        )}
      </div>
      <Answer of={sources}>
        {(page) => (
          <>
            <Table
              label="Sources"
              columns={COLUMNS}
              rows={page.items}
              keyOf={({ kind, address }) => `${kind} ${address}`}
            />
            <Pager route={route} page={page} />
          </>
        )}
      </Answer>
    </section>
  );
}
