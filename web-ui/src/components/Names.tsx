import type { ResourceKey } from "../api/types";
import { proxiesHref, resourceHref } from "../links";
import { href, type Route } from "../route";
import { termsOf, withTerms } from "../selector";

export function ResourceName({ resource: { type, name } }: { resource: ResourceKey }) {
  if (type === "proxy") return <span class="kind">the proxy</span>;
  return (
    <span>
      <span class="kind">{type}</span> <code>{name}</code>
    </span>
  );
}

/** Leads to that resource across the fleet. */
export function ResourceLink({ resource }: { resource: ResourceKey }) {
  if (resource.type === "proxy") return <ResourceName resource={resource} />;
  return (
    <a class="resource" href={resourceHref(resource)}>
      <ResourceName resource={resource} />
    </a>
  );
}

export function ProxyLink({ id, finding = null }: { id: string; finding?: string | null }) {
  return (
    <a href={href(["proxies", id], { finding })} title={id}>
      <code>{id}</code>
    </a>
  );
}

/** Each label links to the proxies that share it; given a route, by narrowing that view. */
export function Labels({ labels, route }: { labels: Record<string, string>; route?: Route }) {
  const link = (term: string) => {
    // A selector has no way to spell a comma, but a search does.
    if (term.includes(",")) return proxiesHref({ q: term });
    return route ? withTerms(route, [...termsOf(route), term]) : proxiesHref({ selector: term });
  };
  return (
    <span class="labels">
      {Object.entries(labels).map(([key, value]) => (
        <a key={key} href={link(`${key}=${value}`)}>
          {key}={value}
        </a>
      ))}
    </span>
  );
}
