import type { Summary } from "../api/types";
import type { Loaded } from "../api/useApi";
import { count } from "../format";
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
  const problems = Object.values(data?.problems ?? {}).reduce((sum, each) => sum + each, 0);
  const tabs = [
    {
      label: "Problems",
      path: [],
      badge: problems > 0 && count(problems),
      alarm: data?.problems.error,
    },
    { label: "Proxies", path: ["proxies"], badge: data && count(data.proxies) },
    {
      label: "Sources",
      path: ["sources"],
      badge: !!data?.sourcesFailing && `${count(data.sourcesFailing)} failing`,
      alarm: true,
    },
  ];
  return (
    <header class="top">
      <a class="brand" href={href([])}>
        <img src="icon.svg" alt="" width="22" height="22" />
        Afterack
      </a>
      <nav aria-label="Views">
        {tabs.map(({ label, path, badge, alarm }) => (
          <a
            key={label}
            href={href(path)}
            aria-current={path[0] === route.path[0] ? "page" : undefined}
          >
            {label}
            {badge && <span class={`badge ${alarm ? "bad" : "plain"}`}>{badge}</span>}
          </a>
        ))}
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
