// What this view keeps in the URL, beside the filters of its table.
import { href, type Route } from "../../route";

/** The finding that `finding=CODE:TYPE/NAME` names, as the API's filters. */
export function linkedFinding(route: Route): { code: string; resource: string } | null {
  const [, code, resource] = /^([^:]+):(.+)$/s.exec(route.query.get("finding") ?? "") ?? [];
  return code && resource ? { code, resource } : null;
}

/** A linked finding is a focus too, so it goes when the reader picks another. */
export function focusHref(route: Route, focus: string | null): string {
  return href(route.path, { focus, finding: null }, route.query);
}

export function reveal(elementId: string) {
  document.getElementById(elementId)?.scrollIntoView();
}
