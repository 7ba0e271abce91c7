import { useCallback, useEffect, useState } from "preact/hooks";
import type { Summary } from "./api/types";
import { Refetch, Revision, useApi } from "./api/useApi";
import { Clock } from "./components/Age";
import { Header } from "./components/Header";
import { Notice, ServerLost } from "./components/Notices";
import { Outlet } from "./components/Outlet";
import { TokenView } from "./components/TokenView";
import { useLive } from "./live/useLive";
import { viewAt } from "./registry";
import { href, useRoute } from "./route";

export function App() {
  const [revision, setRevision] = useState(0);
  const refresh = useCallback(() => setRevision((old) => old + 1), []);
  return (
    <Revision.Provider value={revision}>
      <Refetch.Provider value={refresh}>
        <Clock>
          <Shell refresh={refresh} />
        </Clock>
      </Refetch.Provider>
    </Revision.Provider>
  );
}

function Shell({ refresh }: { refresh(): void }) {
  const route = useRoute();
  const summary = useApi<Summary>("summary");
  const locked = summary.error?.status === 401;
  const lost = locked ? undefined : summary.error;
  const [paused, setPaused] = useState(false);
  const byEvents = useLive(refresh, {
    enabled: !paused && !locked && (summary.data ?? lost) !== undefined,
    eventsFlow: !summary.data?.storeError,
  });
  const toggle = () => {
    if (paused) refresh();
    setPaused(!paused);
  };

  const view = href(route.path);
  const title = viewAt(route)?.title(route) ?? "No such page";
  // A tab in a row of tabs must not look well when it knows nothing.
  const prefix = lost ? "Offline · " : paused ? "Paused · " : "";
  useEffect(() => {
    document.title = `${prefix}${title} · Afterack`;
  }, [prefix, title]);
  useEffect(() => {
    scrollTo(0, 0);
  }, [view]);

  return (
    <>
      <Header route={route} summary={summary} refresh={{ paused, toggle, byEvents }} />
      {lost && <ServerLost error={lost} lastAnswerAt={summary.at} paused={paused} />}
      <main class={lost ? "outdated" : undefined}>
        {summary.data?.storeError && (
          <Notice tone="warn">History is not being written: {summary.data.storeError}</Notice>
        )}
        {locked && <TokenView onEntered={refresh} />}
        {!locked && summary.data && <Outlet key={view} route={route} summary={summary.data} />}
      </main>
      {summary.data && (
        <footer>
          Afterack{summary.data.version !== "unknown" && ` ${summary.data.version}`}, polling every{" "}
          {summary.data.interval}
        </footer>
      )}
    </>
  );
}
