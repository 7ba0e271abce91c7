import type { Summary } from "../api/types";
import type { Loaded } from "../api/useApi";
import { TABS } from "../registry";
import { href, type Route } from "../route";
import { QuickSearch } from "../search/QuickSearch";
import { Ago } from "./Age";
import { SignedIn } from "./SignedIn";

export interface Refresh {
  paused: boolean;
  toggle(): void;
  /** False while the page falls back on a timer. */
  byEvents?: boolean;
}

interface Props {
  route: Route;
  summary: Loaded<Summary>;
  refresh: Refresh;
}

export function Header({ route, summary: { data, error, at }, refresh }: Props) {
  return (
    <header class="top">
      <a class="brand" href={href([])}>
        <img src="icon.svg" alt="" width="22" height="22" />
        Afterack
      </a>
      <nav aria-label="Views">
        {TABS.map(({ section, label, badge }) => {
          const shown = data && badge?.(data);
          return (
            <a
              key={label}
              href={href(section ? [section] : [])}
              aria-current={section === (route.path[0] ?? "") ? "page" : undefined}
            >
              {label}
              {shown && <span class={`badge ${shown.tone}`}>{shown.text}</span>}
            </a>
          );
        })}
      </nav>
      <div class="refresh">
        {refresh.paused ? (
          <span class="pulse warn">
            Paused, updated <Ago at={at} />
          </span>
        ) : (
          <Connection
            answered={data !== undefined}
            status={error?.status}
            byEvents={refresh.byEvents}
          />
        )}
        {data && <QuickSearch />}
        <button type="button" onClick={refresh.toggle}>
          {refresh.paused ? "Resume" : "Pause"}
        </button>
        {data && error?.status !== 401 && <SignedIn />}
      </div>
    </header>
  );
}

interface ConnectionProps {
  answered: boolean;
  status?: number | null;
  byEvents?: boolean;
}

function Connection({ answered, status, byEvents }: ConnectionProps) {
  if (status === 401) return <span class="pulse plain">Locked</span>;
  if (status !== undefined) return <span class="pulse bad">Offline</span>;
  if (!answered || byEvents === undefined) return <span class="pulse plain">Connecting</span>;
  if (!byEvents) return <span class="pulse plain">No events; refreshing every 2s</span>;
  return <span class="pulse busy">Live</span>;
}
