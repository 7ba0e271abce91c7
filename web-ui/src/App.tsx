import { useCallback, useEffect, useErrorBoundary, useState } from "preact/hooks";
import type { Summary } from "./api/types";
import { Revision, useApi } from "./api/useApi";
import { Clock } from "./components/Age";
import { Header, type Refresh } from "./components/Header";
import { Empty, Notice, ServerLost } from "./components/Notices";
import { href, type Route, useRoute } from "./route";
import { useTicks } from "./useTicks";
import { ProblemsView } from "./views/ProblemsView";
import { ProxiesView } from "./views/ProxiesView";
import { ProxyView } from "./views/ProxyView";
import { SourcesView } from "./views/SourcesView";
import { TokenView } from "./views/TokenView";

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
  const place = route.path.at(-1) ?? "problems";

  useEffect(() => {
    document.title = `${place} · Afterack`;
    scrollTo(0, 0);
  }, [place]);

  return (
    <>
      <Header route={route} summary={summary} refresh={refresh} />
      {lost && <ServerLost error={lost} lastAnswerAt={summary.at} paused={refresh.paused} />}
      <main class={lost ? "outdated" : undefined}>
        {summary.data?.storeError && (
          <Notice tone="warn">History is not being written: {summary.data.storeError}</Notice>
        )}
        {locked && <TokenView onEntered={refresh.now} />}
        {!locked && summary.data && <View key={view} route={route} summary={summary.data} />}
      </main>
      {summary.data && <footer>Afterack {summary.data.version}</footer>}
    </>
  );
}

function View({ route, summary }: { route: Route; summary: Summary }) {
  const [crash] = useErrorBoundary();
  const [section, id] = route.path;
  if (crash) return <Notice tone="bad">This view could not be drawn: {String(crash)}</Notice>;
  if (section === undefined) return <ProblemsView route={route} summary={summary} />;
  if (section === "sources") return <SourcesView route={route} summary={summary} />;
  if (section === "proxies") {
    return id === undefined ? (
      <ProxiesView route={route} summary={summary} />
    ) : (
      <ProxyView route={route} id={id} />
    );
  }
  return (
    <Empty>
      There is no such page. <a href={href([])}>Go to Problems</a>
    </Empty>
  );
}
