import type { ComponentChildren } from "preact";
import { STATES } from "../../api/types";
import { Status, type Tone, toneOf } from "../../components/Status";
import { count, proxyCount } from "../../format";
import { filtered, type Route } from "../../route";
import type { Rollout, VersionCounts } from "./types";

/** Intended, accepted and in effect, side by side. */
export function Stages({ route, rollout }: { route: Route; rollout: Rollout }) {
  const { intended, accepted, states, proxyCount: total } = rollout;
  const line = (key: string, label: ComponentChildren, proxies: number, tone: Tone) =>
    proxies > 0 && (
      <li key={key} class={tone}>
        <span>{label}</span>
        <span class="nowrap">{count(proxies)}</span>
        <i style={{ width: `${(proxies / total) * 100}%` }} />
      </li>
    );
  const versions = ({ versions, proxyCount }: VersionCounts) => [
    ...versions.map((each) =>
      line(`=${each.version}`, <Version of={each.version} named />, each.proxyCount, "plain"),
    ),
    line(
      "other",
      "other versions",
      versions.reduce((rest, each) => rest - each.proxyCount, proxyCount),
      "plain",
    ),
  ];
  const rejected = states.rejected ?? 0;
  return (
    <div class="card stages">
      <Stage title="Intended" by="the control plane" part={intended.proxyCount} total={total}>
        {versions(intended)}
        {line("none", "no intent known", total - intended.proxyCount, "unknown")}
        {intended.proxyCount === 0 && (
          <li class="muted">
            <span>
              Intent comes from <code>--csds</code>. Bootstrap resources have none.
            </span>
          </li>
        )}
      </Stage>
      <Stage title="Accepted" by="what Envoy holds" part={accepted.proxyCount} total={total}>
        {versions(accepted)}
        {line("none", "not held", total - accepted.proxyCount - rejected, "warn")}
        {line("refused", "refused the newest", rejected, "bad")}
      </Stage>
      <Stage title="In effect" by="with proof" part={states.effective ?? 0} total={total}>
        {STATES.map((state) =>
          line(
            state,
            <a href={filtered(route, { state, digest: null, q: null })} onClick={showHolders}>
              <Status word={state} />
            </a>,
            states[state] ?? 0,
            toneOf(state),
          ),
        )}
      </Stage>
    </div>
  );
}

interface StageProps {
  title: string;
  by: string;
  part: number;
  total: number;
  children: ComponentChildren;
}

function Stage({ title, by, part, total, children }: StageProps) {
  return (
    <section aria-label={title}>
      <h2>
        {title} <small>{by}</small>
      </h2>
      <p class="muted">
        <strong>{count(part)}</strong> of {proxyCount(total)}
      </p>
      <ul>{children}</ul>
    </section>
  );
}

export function Version({ of, named = false }: { of: string | null; named?: boolean }) {
  if (!of) return <span class="muted">{of === null ? "–" : "no version"}</span>;
  return (
    <>
      {named && <span class="muted">version </span>}
      <code class={named ? undefined : "version"}>{of}</code>
    </>
  );
}

export function showHolders() {
  document.getElementById("holders")?.scrollIntoView();
}
