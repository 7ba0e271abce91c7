import type { Page, Source } from "../../api/types";
import { useApi } from "../../api/useApi";
import { Ago } from "../../components/Age";
import { ChoiceFilter, ClearFilters } from "../../components/Filters";
import { ProxyLink } from "../../components/Names";
import { NoProxies, WaysToAddSources } from "../../components/NoProxies";
import { PagedTable } from "../../components/PagedTable";
import { Status } from "../../components/Status";
import type { Column } from "../../components/Table";
import { count, plural } from "../../format";
import { pagePath } from "../../paging";
import { filtered, href } from "../../route";
import type { ViewProps } from "../../view";
import "./sources.css";

const FILTERS = ["kind", "ok"];
const KINDS = ["admin", "csds", "istiod", "kubernetes", "targets-file"];

const COLUMNS: Column<Source>[] = [
  {
    title: "Status",
    cell: ({ ok, error }) => <Status word={ok ? "ok" : error ? "failing" : "pending"} />,
  },
  { title: "Kind", cell: ({ kind }) => <span class="kind">{kind}</span> },
  { title: "Address", size: "wide", cell: ({ address }) => <code>{address}</code> },
  { title: "Proxy", size: "wide", cell: ({ proxy }) => proxy && <ProxyLink id={proxy} /> },
  {
    title: "Last error",
    size: "main",
    cell: ({ ok, error }) =>
      error ? <p>{error}</p> : !ok && <p class="muted">Its first read has not ended.</p>,
  },
  {
    title: "Last success",
    cell: (source) => (
      <span class="muted">
        <Ago at={source.lastSuccessAt} />
      </span>
    ),
  },
];

export function SourcesView({ route, summary }: ViewProps) {
  const sources = useApi<Page<Source>>(pagePath("sources", route, FILTERS));
  const total = useApi<Page<Source>>("sources?limit=1").data?.total;
  if (total === 0) return <NoProxies />;
  return (
    <>
      <section class="sources">
        <div class="heading">
          <h1>Sources</h1>
          {total && (
            <p class="muted">
              {summary.sourcesFailing > 0 ? (
                <a href={href(["sources"], { ok: "false" })}>
                  {count(summary.sourcesFailing)} of {plural(total, "source")} failing
                </a>
              ) : (
                `0 of ${plural(total, "source")} failing`
              )}
            </p>
          )}
        </div>
        <div class="filters">
          <ChoiceFilter route={route} name="kind" label="Kind" choices={KINDS} />
          <label>
            Status
            <select
              value={route.query.get("ok") ?? ""}
              onChange={(event) =>
                location.assign(filtered(route, { ok: event.currentTarget.value }))
              }
            >
              <option value="">any</option>
              <option value="false">failing or pending</option>
              <option value="true">ok</option>
            </select>
          </label>
          <ClearFilters route={route} names={FILTERS} />
        </div>
        <PagedTable
          of={sources}
          route={route}
          label="Sources"
          columns={COLUMNS}
          keyOf={({ kind, address }) => `${kind} ${address}`}
          empty="No source matches these filters."
        />
      </section>
      <details class="card add-source">
        <summary>How to add a source</summary>
        <WaysToAddSources />
      </details>
    </>
  );
}
