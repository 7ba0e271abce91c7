import type { ProxyStatus } from "../api/types";
import { Ago } from "./Age";
import { Labels, ProxyLink } from "./Names";
import { Status } from "./Status";
import { type Column, Table } from "./Table";

const COLUMNS: Column<ProxyStatus>[] = [
  {
    title: "Proxy",
    size: "wide",
    cell: (proxy) => (
      <>
        <div class="title">
          <ProxyLink id={proxy.id} />
        </div>
        <Labels labels={proxy.labels} />
      </>
    ),
  },
  { title: "Sync", cell: (proxy) => <Status word={proxy.sync} /> },
  { title: "Verdict", cell: (proxy) => <Status word={proxy.verdict} /> },
  {
    title: "Reason",
    size: "main",
    cell: (proxy) => <p class={proxy.verdict === "ok" ? "muted" : "excerpt"}>{proxy.reason}</p>,
  },
  { title: "Envoy", cell: (proxy) => <span class="muted">{proxy.envoyVersion ?? "–"}</span> },
  { title: "Polled", cell: (proxy) => <Polled proxy={proxy} /> },
];

export function ProxyTable({ label, proxies }: { label: string; proxies: ProxyStatus[] }) {
  return <Table label={label} columns={COLUMNS} rows={proxies} keyOf={(proxy) => proxy.id} />;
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
