import { useCallback, useEffect, useState } from "preact/hooks";
import type { Summary } from "./api/types";
import { Revision, useApi } from "./api/useApi";
import { Clock } from "./components/Age";
import { Header, type Refresh } from "./components/Header";
import { Notice, ServerLost } from "./components/Notices";
import { Outlet } from "./components/Outlet";
import { TokenView } from "./components/TokenView";
import { viewAt } from "./registry";
import { href, useRoute } from "./route";
import { useTicks } from "./useTicks";

const REFRESH_MILLIS = 2000;

export function App() {
  const [revision, setRevision] = useState(0);
  const [paused, setPaused] = useState(false);
  const now = useCallback(() => setRevision((old) => old + 1), []);
  useTicks(now, REFRESH_MILLIS, !paused);
  const toggle = () => {
    if (paused) now();
    setPaused(!paused);
  };
  return (
    <Revision.Provider value={revision}>
      <Clock>
        <Shell refresh={{ paused, toggle, now }} />
      </Clock>
    </Revision.Provider>
  );
}

function Shell({ refresh }: { refresh: Refresh }) {
  const route = useRoute();
  const summary = useApi<Summary>("summary");
  const locked = summary.error?.status === 401;
  const lost = locked ? undefined : summary.error;
  const view = href(route.path);
  const title = viewAt(route)?.title(route) ?? "No such page";

  useEffect(() => {
    document.title = `${title} · Afterack`;
    scrollTo(0, 0);
  }, [title]);

  return (
    <>
      <Header route={route} summary={summary} refresh={refresh} />
      {lost && <ServerLost error={lost} lastAnswerAt={summary.at} paused={refresh.paused} />}
      <main class={lost ? "outdated" : undefined}>
        {summary.data?.storeError && (
          <Notice tone="warn">History is not being written: {summary.data.storeError}</Notice>
        )}
        {locked && <TokenView onEntered={refresh.now} />}
        {!locked && summary.data && <Outlet key={view} route={route} summary={summary.data} />}
      </main>
      {summary.data && <footer>Afterack {summary.data.version}</footer>}
    </>
  );
}
