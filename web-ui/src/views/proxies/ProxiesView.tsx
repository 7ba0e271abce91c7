import { type Page, type ProxyStatus, type Summary, SYNCS, VERDICTS } from "../../api/types";
import { useApi } from "../../api/useApi";
import { AppliedFilter, ChoiceFilter, ClearFilters, SearchFilter } from "../../components/Filters";
import { NoProxies } from "../../components/NoProxies";
import { Answer, Empty } from "../../components/Notices";
import { Pager } from "../../components/Pager";
import { ProxyTable } from "../../components/ProxyTable";
import { pagePath } from "../../paging";
import type { Route } from "../../route";

const FILTERS = ["q", "sync", "verdict", "selector", "code", "resource"];

export function ProxiesView({ route, summary }: { route: Route; summary: Summary }) {
  const proxies = useApi<Page<ProxyStatus>>(`${pagePath("proxies", route, FILTERS)}&sort=verdict`);
  if (summary.proxies === 0) return <NoProxies />;
  return (
    <section>
      <div class="heading">
        <h1>Proxies</h1>
        <p class="muted">Sync is what the ACKs say. The verdict is what is in effect.</p>
      </div>
      <div class="filters">
        <SearchFilter route={route} name="q" label="Search proxies" />
        <ChoiceFilter
          route={route}
          name="sync"
          label="Sync"
          choices={SYNCS}
          counts={summary.syncs}
        />
        <ChoiceFilter
          route={route}
          name="verdict"
          label="Verdict"
          choices={VERDICTS}
          counts={summary.verdicts}
        />
        <AppliedFilter route={route} name="selector" label="Label" />
        <AppliedFilter route={route} name="code" label="Finding" />
        <AppliedFilter route={route} name="resource" label="Resource" />
        <ClearFilters route={route} names={FILTERS} />
      </div>
      <Answer of={proxies}>
        {(page) => (
          <>
            {page.total === 0 ? (
              <Empty>No proxy matches these filters.</Empty>
            ) : (
              <ProxyTable label="Proxies" proxies={page.items} />
            )}
            <Pager route={route} page={page} />
          </>
        )}
      </Answer>
    </section>
  );
}
