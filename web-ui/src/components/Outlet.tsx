import type { ComponentType } from "preact";
import { useEffect, useErrorBoundary, useState } from "preact/hooks";
import { viewAt } from "../registry";
import { href } from "../route";
import type { View, ViewProps } from "../view";
import { Empty, Notice } from "./Notices";

const loaded = new Map<View, ComponentType<ViewProps>>();

/** The view that the route names, once its code has arrived. */
export function Outlet(props: ViewProps) {
  const view = viewAt(props.route);
  const [crash] = useErrorBoundary();
  const [outcome, setOutcome] = useState<"loaded" | "failed">();
  useEffect(() => {
    if (!view || loaded.has(view)) return;
    view.load().then(
      (component) => {
        loaded.set(view, component);
        setOutcome("loaded");
      },
      () => setOutcome("failed"),
    );
  }, [view]);

  if (!view) {
    return (
      <Empty>
        There is no such page. <a href={href([])}>Go to Problems</a>
      </Empty>
    );
  }
  if (crash) return <Notice tone="bad">This view could not be drawn: {String(crash)}</Notice>;
  if (outcome === "failed") {
    // A browser remembers a failed import until the page is loaded again.
    return (
      <Notice tone="bad">
        This view could not be fetched. The server may be down, or have been upgraded.{" "}
        <button type="button" onClick={() => location.reload()}>
          Reload
        </button>
      </Notice>
    );
  }
  const Component = loaded.get(view);
  return Component ? <Component {...props} /> : <p class="loading">Loading…</p>;
}
