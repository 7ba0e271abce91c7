import type { Page } from "../../api/types";
import { useApi } from "../../api/useApi";
import { Age, Ago, Until } from "../../components/Age";
import { PagedTable } from "../../components/PagedTable";
import { Status } from "../../components/Status";
import type { Column } from "../../components/Table";
import { count, plural } from "../../format";
import { pagePath } from "../../paging";
import { href, type Route } from "../../route";
import type { Receiver } from "./types";

const EXAMPLE = `alerts:
  receivers:
    - {name: ops, webhook: {url: "http://hooks.internal/xds"}}`;

const COLUMNS: Column<Receiver>[] = [
  {
    title: "Status",
    // One that has never been sent anything has proved nothing.
    cell: ({ ok, lastSuccessAt }) => (
      <Status word={!ok ? "failing" : lastSuccessAt ? "ok" : "unverified"} />
    ),
  },
  {
    title: "Receiver",
    size: "wide",
    cell: ({ name, kind }) => (
      <div class="title">
        <a href={href(["alerts"], { receiver: name })}>{name}</a>
        <span class="kind">{kind ?? "no longer in the config"}</span>
      </div>
    ),
  },
  { title: "Last error", size: "main", cell: (receiver) => <Trouble receiver={receiver} /> },
  {
    title: "Waiting",
    cell: ({ pending, oldestPendingAt }) => (
      <span>
        {count(pending)}
        {oldestPendingAt && (
          <>
            , for <Age of={oldestPendingAt} />
          </>
        )}
      </span>
    ),
  },
  { title: "Delivered", cell: ({ delivered }) => count(delivered) },
  { title: "Last success", cell: ({ lastSuccessAt }) => <Ago at={lastSuccessAt} /> },
];

export function Receivers({ route }: { route: Route }) {
  const receivers = useApi<Page<Receiver>>(pagePath("receivers", route));
  return (
    <PagedTable
      of={receivers}
      route={route}
      label="Receivers"
      columns={COLUMNS}
      keyOf={({ name }) => name}
      empty={null}
    />
  );
}

function Trouble({ receiver }: { receiver: Receiver }) {
  const { name, ok, lastError, lastSuccessAt, nextAttemptAt, refused, lastRefusal } = receiver;
  return (
    <>
      {lastError && <p class="excerpt">{lastError}</p>}
      {!ok && nextAttemptAt && (
        <p class="muted">
          Next attempt in <Until at={nextAttemptAt} />.
        </p>
      )}
      {refused > 0 && (
        <p class="excerpt">
          {plural(refused, "message")} given up: {lastRefusal}
        </p>
      )}
      {ok && !lastSuccessAt && (
        <p class="muted">
          Nothing sent since Afterack started. Try it with <code>afterack alerts test {name}</code>.
        </p>
      )}
    </>
  );
}

export function NoReceivers() {
  return (
    <section class="card prompt">
      <h2>No receivers yet, so nobody is notified</h2>
      <p class="muted">
        Add one to the config file: <code>alertmanager</code>, <code>slack</code>,{" "}
        <code>pagerduty</code> or <code>webhook</code>. It needs no rules.
      </p>
      <div class="ways">
        <pre>{EXAMPLE}</pre>
      </div>
      <p class="muted">
        Send Afterack a SIGHUP to reload, and try it with <code>afterack alerts test ops</code>.
      </p>
    </section>
  );
}
