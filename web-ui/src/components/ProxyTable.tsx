import type { ProxyStatus } from "../api/types";
import { timelineHref } from "../links";
import { Spark } from "../recent/Spark";
import { spansOf } from "../recent/spans";
import { type Recent, useRecent } from "../recent/useRecent";
import type { Route } from "../route";
import { Age, Ago } from "./Age";
import { Labels, ProxyLink } from "./Names";
import { Status } from "./Status";
import { type Column, Table } from "./Table";

interface Props {
  label: string;
  proxies: ProxyStatus[];
  /** A click on a label adds it to this view's selector. */
  route?: Route;
}

export function ProxyTable({ label, proxies, route }: Props) {
  const recent = useRecent("verdict");
  const columns: Column<ProxyStatus>[] = [
    {
      title: "Proxy",
      size: "wide",
      cell: (proxy) => (
        <div class="title">
          <ProxyLink id={proxy.id} />
          <Labels labels={proxy.labels} route={route} />
        </div>
      ),
    },
    { title: "Sync", cell: (proxy) => <Status word={proxy.sync} /> },
    { title: "Verdict", cell: (proxy) => <Status word={proxy.verdict} /> },
    {
      title: "Reason",
      size: "main",
      cell: (proxy) => <p class={proxy.verdict === "ok" ? "muted" : "excerpt"}>{proxy.reason}</p>,
    },
    { title: "Last hour", cell: (proxy) => recent && <Verdicts proxy={proxy} recent={recent} /> },
    {
      title: "Version",
      cell: (proxy) => <span class="muted">{proxy.grpcLibrary ?? proxy.envoyVersion ?? "–"}</span>,
    },
    { title: "Polled", cell: (proxy) => <Polled proxy={proxy} /> },
  ];
  return <Table label={label} columns={columns} rows={proxies} keyOf={(proxy) => proxy.id} />;
}

function Verdicts({ proxy: { id, verdict }, recent }: { proxy: ProxyStatus; recent: Recent }) {
  const changes = recent.changes.filter((change) => change.proxy === id);
  const [latest] = changes;
  const spans = latest
    ? spansOf(changes)
    : [{ level: verdict, start: Number.NEGATIVE_INFINITY, end: Number.POSITIVE_INFINITY }];
  return (
    <a class="spark-link" href={timelineHref({ proxy: id })}>
      <Spark spans={spans} hour={recent} />
      {verdict !== "ok" && latest?.to === verdict && (
        <>
          {verdict} for <Age of={latest.at} />
        </>
      )}
    </a>
  );
}

/** The age of the evidence. The server judges what is too old, as the browser's clock may be off. */
export function Polled({ proxy: { verdict, evidenceAt } }: { proxy: ProxyStatus }) {
  const tooOld = verdict === "unknown" && evidenceAt !== null;
  return (
    <span class={tooOld ? "too-old" : "muted"}>
      <Ago at={evidenceAt} />
      {tooOld && ", too old"}
    </span>
  );
}
