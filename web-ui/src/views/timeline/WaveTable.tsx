import type { Verdict } from "../../api/types";
import { Ago } from "../../components/Age";
import { ProxyLink } from "../../components/Names";
import { Status } from "../../components/Status";
import { type Column, Table } from "../../components/Table";
import { count, duration, plural, proxyCount } from "../../format";
import { clockTime, gapLength, gapReason } from "../../history/series";
import { resourceHref } from "../../links";
import { filtered, type Route } from "../../route";
import type { Entry, Row, Wave } from "./rows";

export function WaveTable({ route, rows }: { route: Route; rows: Row[] }) {
  const columns: Column<Row>[] = [
    { title: "When", cell: (row) => <When row={row} /> },
    {
      title: "Change",
      cell: (row) =>
        "gap" in row ? (
          <span class="wave-change">
            <i class="strip-gap" /> gap
          </span>
        ) : (
          <Change entry={row.entry} />
        ),
    },
    {
      title: "What",
      size: "main",
      cell: (row) =>
        "gap" in row ? (
          <>
            <strong>{gapReason(row.gap)}</strong>{" "}
            <span class="muted">
              for {gapLength(row.gap)}. What happened meanwhile is not known.
            </span>
          </>
        ) : (
          <What wave={row.wave} entry={row.entry} />
        ),
    },
    {
      title: "Where",
      size: "wide",
      cell: (row) => "wave" in row && <Where route={route} wave={row.wave} />,
    },
  ];
  return (
    <div class="waves">
      <Table
        label="Transitions"
        columns={columns}
        rows={rows}
        keyOf={(row) => ("gap" in row ? row.gap.reason + row.gap.from : String(row.wave.id))}
      />
    </div>
  );
}

function When({ row }: { row: Row }) {
  const at = "gap" in row ? row.gap.from : row.at;
  return (
    <>
      <time dateTime={at}>{clockTime(at)}</time>
      <small class="muted">
        <Ago at={at} />
      </small>
    </>
  );
}

function Change({ entry: { kind, from, to } }: { entry: Entry }) {
  if (kind === "restart" || kind === "gap") return <span class="wave-change">{kind}</span>;
  const before = from === null ? (kind === "finding" ? "raised" : "new") : from;
  return (
    <span class="wave-change">
      <span class="muted">{kind === "resource" && from === to ? "new contents" : before} →</span>
      {to === null ? (
        <strong>{kind === "finding" ? "cleared" : "gone"}</strong>
      ) : (
        <Status word={to as Verdict} />
      )}
    </span>
  );
}

const SUBJECTS: Record<string, string> = {
  verdict: "Verdict",
  sync: "Sync",
  restart: "Envoy process",
  gap: "History",
};

function What({ wave, entry }: { wave: Wave; entry: Entry }) {
  const { resource } = entry;
  const proxy = wave.proxyCount === 1 ? (wave.proxies[0] ?? null) : null;
  const cleared = entry.kind === "finding" && entry.to === null;
  return (
    <>
      <div class="title">
        {entry.kind !== "resource" && <strong>{entry.code ?? SUBJECTS[entry.kind]}</strong>}
        {resource.type !== "proxy" && (
          <span>
            <span class="kind">{resource.type}</span>{" "}
            <a href={resourceHref(resource, { proxy })}>
              <code>{resource.name}</code>
            </a>
          </span>
        )}
        {wave.resourceCount > 1 && <span>and {count(wave.resourceCount - 1)} more</span>}
        {entry.version && (
          <span class="muted">
            version <code>{entry.version}</code>
          </span>
        )}
      </div>
      {entry.message && (
        <p class="excerpt muted">
          {cleared ? "Was: " : wave.count > 1 && entry.kind !== "finding" ? "For example: " : ""}
          {entry.message}
        </p>
      )}
    </>
  );
}

function Where({ route, wave }: { route: Route; wave: Wave }) {
  const took = Date.parse(wave.lastAt) - Date.parse(wave.firstAt);
  // Fixed bounds keep the link good after the wave has left a moving range.
  const members = filtered(route, {
    wave: String(wave.id),
    since: new Date(Date.parse(wave.firstAt) - 60_000).toISOString(),
    until: new Date(Date.parse(wave.lastAt) + 60_000).toISOString(),
  });
  return (
    <>
      {wave.count > 1 && (
        <div>
          <a class="wave-members" href={members}>
            {wave.resourceCount > 1 && `${plural(wave.resourceCount, "resource")} on `}
            {proxyCount(wave.proxyCount)}
          </a>
          {took >= 1000 && <span class="muted"> within {duration(took)}</span>}
        </div>
      )}
      <span class="names">
        {wave.proxies.map((id) => (
          <ProxyLink key={id} id={id} />
        ))}
      </span>
    </>
  );
}
