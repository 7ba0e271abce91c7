import { useState } from "preact/hooks";
import type { BlindSpot, ProxyStatus } from "../../api/types";
import { useApi } from "../../api/useApi";
import { Labels } from "../../components/Names";
import { Answer, Empty } from "../../components/Notices";
import { Polled } from "../../components/ProxyTable";
import { Status, toneOf } from "../../components/Status";
import { type Column, Table } from "../../components/Table";
import { HistoryStrip } from "../../history/HistoryStrip";
import { gateHref, timelineHref } from "../../links";
import { href } from "../../route";
import type { ViewProps } from "../../view";
import { ChainSection } from "./chain/ChainSection";
import { Findings } from "./Findings";
import { Resources } from "./Resources";
import "./proxy.css";

const BLIND_SPOTS: Column<BlindSpot>[] = [
  { title: "Evidence", cell: (spot) => <code>{spot.evidence}</code> },
  { title: "Without it", size: "main", cell: (spot) => spot.effect },
  { title: "To turn it on", size: "main", cell: (spot) => spot.fix },
];

export function ProxyView({ route }: ViewProps) {
  const id = route.path[1] ?? "";
  const loaded = useApi<ProxyStatus>(`proxies/${encodeURIComponent(id)}?findings=0`);
  const [settled, setSettled] = useState(false);
  if (loaded.error?.status === 404) {
    return (
      <Empty>
        There is no proxy <code>{id}</code>. It may have left the fleet, or be known by its node id
        now. <a href={href(["proxies"])}>See all proxies</a>
      </Empty>
    );
  }
  return (
    <Answer of={loaded}>
      {(proxy) => (
        <>
          <Overview proxy={proxy} />
          <ChainSection route={route} proxy={proxy} onSettled={() => setSettled(true)} />
          <Findings route={route} proxy={proxy.id} settled={settled} />
          {proxy.visibility.length > 0 && (
            <section>
              <h2>What Afterack cannot see here</h2>
              <Table
                label="Missing evidence"
                columns={BLIND_SPOTS}
                rows={proxy.visibility}
                keyOf={(spot) => spot.evidence}
              />
            </section>
          )}
          <Resources route={route} proxy={proxy} />
        </>
      )}
    </Answer>
  );
}

function Overview({ proxy }: { proxy: ProxyStatus }) {
  const facts = {
    Verdict: <Status word={proxy.verdict} />,
    Sync: <Status word={proxy.sync} />,
    Polled: <Polled proxy={proxy} />,
    ...(proxy.grpcLibrary ? { Library: proxy.grpcLibrary } : { Envoy: proxy.envoyVersion ?? "–" }),
    Address: proxy.address ? <code>{proxy.address}</code> : "–",
  };
  return (
    <section>
      <div class="heading">
        <h1>
          <code>{proxy.id}</code>
        </h1>
        <Labels labels={proxy.labels} />
        <span class="proxy-actions">
          <a class="button" href={timelineHref({ proxy: proxy.id })}>
            Timeline
          </a>
          <a class="button" href={gateHref("traffic", { proxy: proxy.id })}>
            Can it take traffic?
          </a>
        </span>
      </div>
      <div class={`card overview ${toneOf(proxy.verdict)}`}>
        <dl>
          {Object.entries(facts).map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
        <p class="excerpt">{proxy.reason}</p>
        <div class="history">
          <HistoryStrip proxy={proxy.id} />
        </div>
      </div>
    </section>
  );
}
