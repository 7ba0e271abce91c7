import { count } from "../../format";
import { Reason, Users } from "../inventory/Cells";
import type { HeldPlugin, PluginItem } from "./types";

const KINDS = {
  "http-filter": "HTTP filter",
  "network-filter": "network filter",
  other: "logger or service",
};

export function Subject({ item: { name, worst } }: { item: PluginItem }) {
  return (
    <>
      <div class="title">
        <b>{name ? <code>{name}</code> : "unnamed"}</b>
        <span class="tag">{KINDS[worst.kind]}</span>
      </div>
      <Users of={worst} verb="in" />
      <Reason of={worst} />
    </>
  );
}

export function Module({ item: { name, worst, variantCount } }: { item: PluginItem }) {
  return (
    <>
      <div>
        {worst.location ? (
          <code>{worst.location}</code>
        ) : worst.source === "remote" ? (
          "remote; its URL is redacted"
        ) : (
          "inline code"
        )}
      </div>
      {worst.sha256 && (
        <div class="aside">
          sha256{" "}
          <code class="digest" title={worst.sha256}>
            {worst.sha256}
          </code>
        </div>
      )}
      {worst.vmId && worst.vmId !== name && (
        <div class="aside">
          vm_id <code>{worst.vmId}</code>
        </div>
      )}
      {variantCount > 1 && <div class="aside">{count(variantCount)} versions are configured</div>}
    </>
  );
}

export function hasFailed({ state }: HeldPlugin): boolean {
  return state === "not-loaded" || state === "crashed" || state === "outdated";
}

/** For a plugin that has failed, the reason says what traffic gets: Envoy may ignore the policy. */
export function Policy({ of }: { of: HeldPlugin }) {
  return (
    <div class="whereabouts">
      <div>{of.onFailure}</div>
      {!hasFailed(of) && <div class="aside">{consequence(of)}</div>}
    </div>
  );
}

function consequence({ kind, onFailure }: HeldPlugin): string {
  if (kind === "other") return "it would not run";
  if (onFailure === "fail-open") return "traffic would skip it";
  if (kind === "network-filter") return "connections would close";
  return onFailure === "fail-reload" ? "503 until it reloads" : "requests would get 503";
}

export function Vms({ of: { vms } }: { of: HeldPlugin }) {
  if (!vms) return <span class="muted">not known</span>;
  const short = vms.expected - vms.counted;
  return (
    <div
      class="whereabouts"
      title="VM instances on this proxy, of all its plugins: counted, and expected"
    >
      <div>
        {count(vms.counted)} <span class="muted">of {count(vms.expected)}</span>
      </div>
      {short > 0 && <div class="aside">{count(short)} short</div>}
    </div>
  );
}
