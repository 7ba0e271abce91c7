import type { ComponentChildren } from "preact";
import {
  type Page,
  type Problem,
  type ProxyStatus,
  RESOURCE_TYPES,
  type Resource,
} from "../api/types";
import { useApi } from "../api/useApi";
import { ResourceName } from "../components/Names";
import { Status } from "../components/Status";
import { count } from "../format";
import { evidenceHref, proxiesHref, proxyHref, resourceHref } from "../links";
import { findingId, href, resourceParameter } from "../route";

type NamedResource = Pick<Resource, "type" | "name" | "state">;

const MATCHES = 5;

export function Matches({ text }: { text: string }) {
  const query = new URLSearchParams({ q: text, limit: String(MATCHES) });
  const proxies = useApi<Page<ProxyStatus>>(`proxies?${query}&findings=0`);
  const problems = useApi<Page<Problem>>(`problems?${query}`);
  const resources = useApi<Page<NamedResource>>(`resources?${query}`);
  const error = proxies.error ?? problems.error;
  if (error) return <p class="search-note">Could not search: {error.message}</p>;
  if (!proxies.data || !problems.data) return <p class="search-note">Searching…</p>;

  const type = RESOURCE_TYPES.find((each) => text.startsWith(`${each}/`));
  const named = type && { type, name: text.slice(type.length + 1) };
  return (
    <div class="search-matches">
      {named?.name && (
        <a href={resourceHref(named)}>
          <ResourceName resource={named} />
        </a>
      )}
      <Group title="Proxies" page={proxies.data} all={proxiesHref({ q: text })}>
        {(proxy) => (
          <a key={proxy.id} href={proxyHref(proxy.id)}>
            <code>{proxy.id}</code> <Status word={proxy.verdict} />
          </a>
        )}
      </Group>
      <Group title="Problems" page={problems.data} all={href([], { q: text })}>
        {(problem) => (
          <a key={findingId(problem)} href={evidenceHref(problem)}>
            <span>
              {problem.code} <ResourceName resource={problem.resource} />
            </span>
            <Status word={problem.severity} />
          </a>
        )}
      </Group>
      {resources.data && (
        <Group title="Resources" page={resources.data}>
          {(resource) => (
            <a key={resourceParameter(resource)} href={resourceHref(resource)}>
              <ResourceName resource={resource} /> <Status word={resource.state} />
            </a>
          )}
        </Group>
      )}
      {!named && proxies.data.total + problems.data.total + (resources.data?.total ?? 0) === 0 && (
        <p class="search-note">No match.</p>
      )}
    </div>
  );
}

interface GroupProps<Item> {
  title: string;
  page: Page<Item>;
  all?: string;
  children(item: Item): ComponentChildren;
}

function Group<Item>({ title, page, all, children }: GroupProps<Item>) {
  if (page.total === 0) return null;
  return (
    <>
      <h2>{title}</h2>
      {page.items.map((item) => children(item))}
      {page.next && !all && (
        <p class="search-note">And {count(page.total - page.items.length)} more.</p>
      )}
      {page.next && all && (
        <a class="search-all" href={all}>
          See all {count(page.total)}
        </a>
      )}
    </>
  );
}
