import { useEffect, useState } from "preact/hooks";
import type { ResourceKey } from "./api/types";

/** The part of the URL after `#`: the view, and all its filters and paging. */
export interface Route {
  path: string[];
  query: URLSearchParams;
}

export type Changes = Record<string, string | string[] | null>;

/** The parameter that holds the cursors of the pages walked so far. */
export const TRAIL = "after";

export function parseRoute(hash: string): Route {
  const [path = "", ...query] = hash.replace(/^#/, "").split("?");
  return {
    path: path.split("/").filter(Boolean).map(decode),
    query: new URLSearchParams(query.join("?")),
  };
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

export function href(path: string[], changes: Changes = {}, base?: URLSearchParams): string {
  const query = new URLSearchParams(base);
  for (const [name, value] of Object.entries(changes)) {
    query.delete(name);
    for (const each of [value ?? []].flat()) if (each !== "") query.append(name, each);
  }
  const search = query.toString();
  return `#/${path.map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}

/** The same view with some filters changed, from its first page. */
export function filtered(route: Route, changes: Changes): string {
  return href(route.path, { [TRAIL]: null, ...changes }, route.query);
}

/** A resource as the API's `resource` filter spells it. The proxy is one subject, whatever its id. */
export function resourceParameter({ type, name }: ResourceKey): string {
  return type === "proxy" ? type : `${type}/${name}`;
}

/** Names one finding among those of a proxy. */
export function findingId(finding: { code: string; resource: ResourceKey }): string {
  return `${finding.code}:${resourceParameter(finding.resource)}`;
}

export function useRoute(): Route {
  const [route, setRoute] = useState(() => parseRoute(location.hash));
  useEffect(() => {
    const follow = () => setRoute(parseRoute(location.hash));
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
