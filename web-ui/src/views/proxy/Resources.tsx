import {
  type Page,
  type ProxyStatus,
  RESOURCE_TYPES,
  type Resource,
  STATES,
} from "../../api/types";
import { useApi } from "../../api/useApi";
import { Age } from "../../components/Age";
import { ChoiceFilter, ClearFilters, SearchFilter } from "../../components/Filters";
import { Answer, Empty, Notice } from "../../components/Notices";
import { Pager } from "../../components/Pager";
import { Status } from "../../components/Status";
import { type Column, Table } from "../../components/Table";
import { count } from "../../format";
import { resourceHref } from "../../links";
import { pagePath } from "../../paging";
import { type Route, resourceParameter } from "../../route";
import { focusHref, reveal } from "./address";

const FILTERS = ["q", "type", "state"];

const columns = (route: Route, proxy: string): Column<Resource>[] => [
  { title: "State", cell: ({ state }) => <Status word={state} /> },
  { title: "Type", cell: ({ type }) => <span class="kind">{type}</span> },
  {
    title: "Name",
    size: "wide",
    cell: (resource) => (
      <a href={resourceHref(resource, { proxy })}>
        <code>{resource.name}</code>
      </a>
    ),
  },
  {
    title: "Reason",
    size: "main",
    cell: ({ state, reason }) => (
      <p class={state === "effective" ? "muted" : "excerpt"}>{reason}</p>
    ),
  },
  {
    title: "Serving",
    cell: ({ serving }) => (serving ? <span class="muted">yes</span> : <b>no</b>),
  },
  { title: "Version", cell: (resource) => <Version resource={resource} /> },
  {
    title: "For",
    cell: ({ since }) => (
      <span class="muted">
        <Age of={since} />
      </span>
    ),
  },
  {
    title: "Chain",
    cell: (resource) => (
      <a
        href={focusHref(route, resourceParameter(resource))}
        aria-label={`Trace ${resource.type} ${resource.name}`}
        onClick={() => reveal("chain")}
      >
        Trace
      </a>
    ),
  },
];

export function Resources({ route, proxy }: { route: Route; proxy: ProxyStatus }) {
  const list = `proxies/${encodeURIComponent(proxy.id)}/resources`;
  const resources = useApi<Page<Resource>>(`${pagePath(list, route, FILTERS)}&references=0`);
  const counts = proxy.resourceCounts;
  const total = Object.values(counts).reduce((sum, each) => sum + each, 0);
  const unknown = proxy.verdict === "unknown";
  return (
    <section id="resources">
      <h2>
        Resources{" "}
        {total > 0 && !unknown && (
          <small>
            {count(counts.effective ?? 0)} of {count(total)} effective
          </small>
        )}
      </h2>
      {unknown && total > 0 && (
        <Notice tone="unknown">
          There is no recent evidence. These states may no longer be true.
        </Notice>
      )}
      <div class="filters">
        <SearchFilter route={route} name="q" label="Search resources" />
        <ChoiceFilter route={route} name="type" label="Type" choices={RESOURCE_TYPES} />
        <ChoiceFilter route={route} name="state" label="State" choices={STATES} counts={counts} />
        <ClearFilters route={route} names={FILTERS} />
      </div>
      <div class={unknown ? "results outdated" : "results"}>
        <Answer of={resources}>
          {(page) => (
            <>
              {page.total === 0 ? (
                <Empty>
                  {total === 0
                    ? "No resources have been seen."
                    : "No resource matches these filters."}
                </Empty>
              ) : (
                <Table
                  label="Resources"
                  columns={columns(route, proxy.id)}
                  rows={page.items}
                  keyOf={resourceParameter}
                />
              )}
              <Pager route={route} page={page} />
            </>
          )}
        </Answer>
      </div>
    </section>
  );
}

function Version({ resource: { version, intendedVersion } }: { resource: Resource }) {
  return (
    <span class="version">
      <code>{version || "–"}</code>
      {intendedVersion && intendedVersion !== version && (
        <span class="muted">
          {" "}
          intended <code>{intendedVersion}</code>
        </span>
      )}
    </span>
  );
}
