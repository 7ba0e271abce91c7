import type { ResourceKey } from "../api/types";
import { resourceHref } from "../links";
import { href } from "../route";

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

/** Each label links to the proxies that share it. */
export function Labels({ labels }: { labels: Record<string, string> }) {
  return (
    <span class="labels">
      {Object.entries(labels).map(([key, value]) => (
        <a key={key} href={href(["proxies"], { selector: `${key}=${value}` })}>
          {key}={value}
        </a>
      ))}
    </span>
  );
}
