import type { ComponentChildren } from "preact";
import { AppliedFilter, ClearFilters, SearchFilter } from "../../components/Filters";
import { Notice } from "../../components/Notices";
import { count, share } from "../../format";
import { proxiesHref } from "../../links";
import { filtered, type Route } from "../../route";
import { LoadStatus, type LoadWord, loadTone } from "./LoadStatus";
import type { Listing } from "./types";
import "./inventory.css";

export interface Tally {
  /** The filter that shows them. */
  filter: "state" | "validity";
  word: LoadWord;
  copies: number | undefined;
}

/**
 * How many copies, one for each name on each proxy, are in each state.
 * Each count is a filter, which a second click lifts.
 */
export function Tallies({ route, tallies, of }: { route: Route; tallies: Tally[]; of?: number }) {
  if (of === 0 && !route.query.has("q")) return null;
  return (
    <nav class="card tiles tallies" aria-label="States" title="Each name counts once on each proxy">
      {tallies.map(({ filter, word, copies }) => {
        const chosen = route.query.get(filter) === word;
        return (
          <a
            key={word}
            class={copies ? loadTone(word) : "none"}
            aria-current={chosen || undefined}
            href={filtered(route, { state: null, validity: null, [filter]: chosen ? null : word })}
          >
            <LoadStatus word={word} />
            <span class="muted">
              <b>{copies === undefined ? "–" : count(copies)}</b>{" "}
              {of !== undefined && `of ${count(of)}`}
            </span>
          </a>
        );
      })}
    </nav>
  );
}

interface FiltersProps {
  route: Route;
  search: string;
  names: readonly string[];
  children: ComponentChildren;
}

export function Filters({ route, search, names, children }: FiltersProps) {
  return (
    <div class="filters">
      <SearchFilter route={route} name="q" label={search} />
      {children}
      <label>
        <input
          type="checkbox"
          checked={isByProxy(route)}
          onChange={({ currentTarget }) =>
            location.assign(filtered(route, { by: currentTarget.checked ? "proxy" : null }))
          }
        />
        A row for each proxy
      </label>
      <AppliedFilter route={route} name="name" label="Name" />
      <AppliedFilter route={route} name="state" label="State" />
      <AppliedFilter route={route} name="validity" label="Validity" />
      <AppliedFilter route={route} name="proxy" label="Proxy" />
      <AppliedFilter route={route} name="selector" label="Label" />
      <ClearFilters route={route} names={names} />
    </div>
  );
}

export function isByProxy(route: Route): boolean {
  return route.query.get("by") === "proxy";
}

/** Admits the proxies that the list cannot speak for. */
export function Unseen({ route, listing }: { route: Route; listing: Listing<unknown> }) {
  const { proxies, unknownProxies, proxiesWithoutAdmin } = listing;
  if (unknownProxies + proxiesWithoutAdmin === 0) return null;
  const selector = route.query.get("selector");
  return (
    <Notice tone="unknown">
      {unknownProxies > 0 && (
        <p>
          No fresh evidence from{" "}
          <a href={proxiesHref({ verdict: "unknown", selector })}>
            {share(unknownProxies, proxies)}
          </a>
          . Whatever was last seen there is listed as unknown.
        </p>
      )}
      {proxiesWithoutAdmin > 0 && (
        <p>
          Nothing is listed for {share(proxiesWithoutAdmin, proxies)}: only the admin API shows what
          is loaded, and it is not among their <a href="#/sources">sources</a>.
        </p>
      )}
    </Notice>
  );
}
