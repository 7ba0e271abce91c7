import { type Changes, type Route, TRAIL } from "./route";

export const PAGE_SIZE = 50;

/** The API path of the page that a route shows. Only `filters` pass: the API refuses the rest. */
export function pagePath(list: string, route: Route, filters: readonly string[] = []): string {
  const query = new URLSearchParams({ limit: String(PAGE_SIZE) });
  for (const name of filters) {
    const value = route.query.get(name);
    if (value) query.set(name, value);
  }
  const cursor = route.query.getAll(TRAIL).at(-1);
  if (cursor) query.set("cursor", cursor);
  return `${list}?${query}`;
}

/** The API path of a list's first few items. Empty filters are left out. */
export function listPath(list: string, limit: number, filters: Changes): string {
  const query = new URLSearchParams({ limit: String(limit) });
  for (const [name, value] of Object.entries(filters)) if (value) query.set(name, String(value));
  return `${list}?${query}`;
}
