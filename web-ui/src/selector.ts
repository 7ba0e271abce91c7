import type { Summary } from "./api/types";
import { type Loaded, useApi } from "./api/useApi";
import { filtered, type Route } from "./route";

/** The terms of the view's label selector, such as `app=shop` and `track!=canary`. */
export function termsOf(route: Route): string[] {
  return route.query.get("selector")?.split(",").filter(Boolean) ?? [];
}

export function withTerms(route: Route, terms: string[]): string {
  return filtered(route, { selector: [...new Set(terms)].join(",") });
}

/** The counts for the proxies that the view's selector picks. */
export function useSelectedSummary(route: Route, fleet: Summary): Loaded<Summary> {
  const selector = route.query.get("selector");
  const selected = useApi<Summary>(
    selector ? `summary?${new URLSearchParams({ selector })}` : null,
  );
  return selector ? selected : { data: fleet };
}
