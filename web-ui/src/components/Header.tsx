import type { Summary } from "../api/types";
import type { Loaded } from "../api/useApi";
import { TABS } from "../registry";
import { href, type Route } from "../route";
import { Ago } from "./Age";

export interface Refresh {
  paused: boolean;
  toggle(): void;
  now(): void;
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
          <Connection answered={data !== undefined} status={error?.status} />
        )}
        <button type="button" onClick={refresh.toggle}>
          {refresh.paused ? "Resume" : "Pause"}
        </button>
      </div>
    </header>
  );
}

function Connection({ answered, status }: { answered: boolean; status?: number | null }) {
  if (status === 401) return <span class="pulse plain">Locked</span>;
  if (status !== undefined) return <span class="pulse bad">Offline</span>;
  if (!answered) return <span class="pulse plain">Connecting</span>;
  return <span class="pulse busy">Live</span>;
}
