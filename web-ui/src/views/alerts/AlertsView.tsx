import { useState } from "preact/hooks";
import { useMaySilence } from "../../api/session";
import type { Page } from "../../api/types";
import { useApi } from "../../api/useApi";
import { ServiceNotices } from "../../components/ServiceNotices";
import { count } from "../../format";
import { href } from "../../route";
import type { ViewProps } from "../../view";
import { CurrentAlerts } from "./CurrentAlerts";
import { NoReceivers, Receivers } from "./Receivers";
import { SilenceDialog } from "./SilenceDialog";
import { Silences } from "./Silences";
import type { Match } from "./types";
import "./alerts.css";

const BLANK: Match = { severity: [], code: [], resource: "", selector: null };

export function AlertsView({ route, summary }: ViewProps) {
  const asked = route.query.get("show");
  const show = asked === "silences" || asked === "receivers" ? asked : null;
  const [draft, setDraft] = useState<Match>();
  const silences = useApi<Page<unknown>>("silences?state=active&limit=1").data?.total;
  const receivers = useApi<Page<unknown>>("receivers?limit=1").data?.total;
  const maySilence = useMaySilence();
  const failing = summary.receiversFailing;
  const lists = [
    [null, "Current alerts", `${count(summary.alertsFiring)} firing`],
    ["silences", "Silences", silences === undefined ? "…" : `${count(silences)} active`],
    [
      "receivers",
      "Receivers",
      receivers === undefined
        ? "…"
        : receivers === 0
          ? "none"
          : `${count(failing)} of ${count(receivers)} failing`,
    ],
  ] as const;
  return (
    <>
      <section class="alerts">
        <div class="heading">
          <h1>Alerts</h1>
          {maySilence ? (
            <button type="button" onClick={() => setDraft(BLANK)}>
              New silence
            </button>
          ) : (
            <p class="muted">Adding or ending a silence needs the role silence.</p>
          )}
        </div>
        {show !== "receivers" && <ServiceNotices summary={summary} />}
        <nav class="choices" aria-label="Lists">
          {lists.map(([list, label, state]) => (
            <a
              key={label}
              class="card"
              href={href(route.path, { show: list })}
              aria-current={list === show || undefined}
            >
              <b>{label}</b> {state}
            </a>
          ))}
        </nav>
        {show === null && <CurrentAlerts route={route} onSilence={maySilence ? setDraft : null} />}
        {show === "silences" && <Silences route={route} mayEnd={maySilence} />}
        {show === "receivers" && <Receivers route={route} />}
      </section>
      {receivers === 0 && show !== "silences" && <NoReceivers />}
      {draft && <SilenceDialog initial={draft} onClose={() => setDraft(undefined)} />}
    </>
  );
}
