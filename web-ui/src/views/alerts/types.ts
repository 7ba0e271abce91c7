import type { AlertState, Counts, Page, ResourceKey, Severity } from "../../api/types";

/** The one alert that is not a finding. */
export const PROXIES_UNKNOWN = "proxies-unknown";

export interface Alert {
  id: string;
  state: AlertState;
  code: string;
  severity: Severity;
  resource: ResourceKey;
  /** The values of the labels that alerts are split by. */
  labels: Record<string, string>;
  message: string;
  affected: number;
  total: number;
  proxies: string[];
  startsAt: string;
  flapping: boolean;
  silencedBy: string[];
  receivers: string[];
}

export interface AlertPage extends Page<Alert> {
  states: Counts<AlertState>;
}

export interface Match {
  severity: string[];
  code: string[];
  resource: string;
  selector: string | null;
}

export interface Silence {
  id: string;
  state: "active" | "scheduled" | "ended";
  match: Match;
  reason: string;
  createdBy: string;
  startsAt: string;
  endsAt: string;
  alerts: number;
}

export interface Receiver {
  name: string;
  kind: string | null;
  ok: boolean;
  pending: number;
  oldestPendingAt: string | null;
  lastError: string | null;
  lastSuccessAt: string | null;
  nextAttemptAt: string | null;
  delivered: number;
  refused: number;
  lastRefusal: string | null;
}
