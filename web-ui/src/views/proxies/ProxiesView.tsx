import { type Page, type ProxyStatus, SYNCS, VERDICTS } from "../../api/types";
import { useApi } from "../../api/useApi";
import { Facets } from "../../components/Facets";
import { AppliedFilter, ClearFilters, SearchFilter } from "../../components/Filters";
import { LabelFilter } from "../../components/LabelFilter";
import { NoProxies } from "../../components/NoProxies";
import { Answer, Empty } from "../../components/Notices";
import { Pager } from "../../components/Pager";
import { ProxyTable } from "../../components/ProxyTable";
import { pagePath } from "../../paging";
import { filtered } from "../../route";
import { useSelectedSummary } from "../../selector";
import type { ViewProps } from "../../view";

const FILTERS = ["q", "sync", "verdict", "selector", "code", "resource"];

export function ProxiesView({ route, summary }: ViewProps) {
  const sort = route.query.get("sort") === "id" ? "id" : "verdict";
  const proxies = useApi<Page<ProxyStatus>>(
    `${pagePath("proxies", route, FILTERS)}&sort=${sort}&findings=0`,
  );
  const counts = useSelectedSummary(route, summary).data;
  if (summary.proxies === 0) return <NoProxies />;
  const labels = proxies.data?.items.flatMap((proxy) => Object.entries(proxy.labels)) ?? [];
  return (
    <section>
      <div class="heading">
        <h1>Proxies</h1>
        <p class="muted">Sync is what the ACKs say. The verdict is what is in effect.</p>
      </div>
      <div class="filters">
        <SearchFilter route={route} name="q" label="Search proxies" />
        <LabelFilter
          route={route}
          known={[...new Set(labels.map((label) => label.join("=")))].sort()}
        />
        <AppliedFilter route={route} name="code" label="Finding" />
        <AppliedFilter route={route} name="resource" label="Resource" />
        <ClearFilters route={route} names={FILTERS} />
        <label class="filters-end">
          Sort
          <select
            value={sort}
            onChange={(event) =>
              location.assign(filtered(route, { sort: event.currentTarget.value }))
            }
          >
            <option value="verdict">worst first</option>
            <option value="id">by name</option>
          </select>
        </label>
      </div>
      <div class="filters">
        <Facets
          route={route}
          name="verdict"
          label="Verdict"
          choices={VERDICTS}
          counts={counts?.verdicts}
        />
        <Facets route={route} name="sync" label="Sync" choices={SYNCS} counts={counts?.syncs} />
      </div>
      <Answer of={proxies}>
        {(page) => (
          <>
            {page.total === 0 ? (
              <Empty>No proxy matches these filters.</Empty>
            ) : (
              <ProxyTable label="Proxies" proxies={page.items} route={route} />
            )}
            <Pager route={route} page={page} />
          </>
        )}
      </Answer>
    </section>
  );
}
