import type { Page, ProxyStatus } from "../../api/types";
import { useApi } from "../../api/useApi";
import { Answer } from "../../components/Notices";
import { ProxyTable } from "../../components/ProxyTable";
import { count } from "../../format";
import { proxiesHref } from "../../links";
import type { Route } from "../../route";

const SHOWN = 5;

export function UnknownProxies({ route, selector }: { route: Route; selector: string | null }) {
  const query = new URLSearchParams({ verdict: "unknown", limit: String(SHOWN), findings: "0" });
  if (selector) query.set("selector", selector);
  const unknown = useApi<Page<ProxyStatus>>(`proxies?${query}`);
  return (
    <section>
      <h2>
        Unknown proxies <small>No recent evidence, so anything may be wrong there.</small>
      </h2>
      <Answer of={unknown}>
        {(page) => (
          <>
            <ProxyTable label="Unknown proxies" proxies={page.items} route={route} />
            {page.next && (
              <p class="pager">
                <a href={proxiesHref({ verdict: "unknown", selector })}>
                  See all {count(page.total)}
                </a>
              </p>
            )}
          </>
        )}
      </Answer>
    </section>
  );
}
