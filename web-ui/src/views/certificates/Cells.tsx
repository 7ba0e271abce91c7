import { count, plural } from "../../format";
import { gateHref, proxyHref, resourceHref } from "../../links";
import type { Route } from "../../route";
import { Reason, Users } from "../inventory/Cells";
import { isByProxy } from "../inventory/Frame";
import { LoadStatus, loadTone } from "../inventory/LoadStatus";
import { lifeLeft } from "./life";
import type { Certificate, CertificateItem } from "./types";

const SOURCES = { secret: "SDS", file: "file", inline: "inline" };

export function Subject({ item }: { item: CertificateItem }) {
  const { delivered, loaded } = item.worst;
  const leaf = item.kind === "leaf" ? (loaded[0] ?? delivered[0]) : undefined;
  return (
    <>
      <div class="title">
        <a href={resourceHref(item.resource)}>
          <code>{item.name}</code>
        </a>
        <span class="tag">{SOURCES[item.source]}</span>
        {item.kind === "ca" && <span class="tag">CA bundle</span>}
      </div>
      {leaf && leaf.nameCount > 0 && (
        <div class="covered">
          <bdi>{leaf.names.join(", ")}</bdi>
          {leaf.nameCount > leaf.names.length &&
            ` and ${count(leaf.nameCount - leaf.names.length)} more`}
        </div>
      )}
      <Users of={item.worst} verb="used by" />
      <Reason of={item.worst} />
    </>
  );
}

/** What is loaded, and beside it what was delivered unless that is proven to be the same. */
export function Serials({ item, route }: { item: CertificateItem; route: Route }) {
  const { state, proxy, delivered, deliveredCount, loaded, loadedCount } = item.worst;
  const newest = delivered[0];
  const differs =
    state !== "loaded" && (state !== "unknown" || newest?.serial !== loaded[0]?.serial);
  // A rollout has two versions. With more, proxies have their own, and a serial is one proxy's.
  const own = isByProxy(route) || item.variantCount > 2;
  const selector = route.query.get("selector");
  return (
    <>
      <dl class="serials">
        {differs && (
          <Side
            label="delivered"
            first={newest}
            total={deliveredCount}
            absent={state === "missing" || state === "pending" ? "nothing yet" : "not shown"}
          />
        )}
        {state !== "missing" && (
          <Side
            label={
              state === "unknown"
                ? "last seen"
                : loadedCount > 0 || state === "not-loaded"
                  ? "loaded"
                  : "in use"
            }
            first={loaded[0]}
            total={loadedCount}
            absent={state === "not-loaded" ? "none found" : "not proven"}
          />
        )}
      </dl>
      <div class="aside">
        {item.variantCount > 1 && <div>{count(item.variantCount)} versions are in use</div>}
        {item.source === "secret" && newest && (
          <a
            href={gateHref("certificate", {
              secret: item.name,
              serial: newest.serial,
              ...(own ? { proxy } : { selector }),
            })}
          >
            {differs ? "Gate on the delivered one" : "Gate on this serial"}
          </a>
        )}
      </div>
    </>
  );
}

function Side(props: {
  label: string;
  first: Certificate | undefined;
  total: number;
  absent: string;
}) {
  const { label, first, total, absent } = props;
  return (
    <div>
      <dt>{label}</dt>
      <dd>
        {first ? <code>{first.serial}</code> : <span class="muted">{absent}</span>}
        {total > 1 && <span class="aside nowrap"> +{plural(total - 1, "CA")}</span>}
      </dd>
    </div>
  );
}

export function Life({ item: { firstToExpire, worst } }: { item: CertificateItem }) {
  if (!firstToExpire) return <span class="muted">not known</span>;
  const { proxy, certificate } = firstToExpire;
  const { validity, notBefore, notAfter } = certificate;
  const { share, words } = lifeLeft(certificate, Date.now());
  const percent = `${Math.floor(share * 100)}%`;
  return (
    <div
      class={`life ${validity === "valid" ? "plain" : loadTone(validity)}`}
      title={`Valid from ${notBefore} to ${notAfter}`}
    >
      <div>
        {validity !== "valid" && <LoadStatus word={validity} />} {words}
      </div>
      <div class="gauge">
        <svg role="img" aria-label={`${percent} of its lifetime is left`}>
          <rect width={percent} height="100%" />
        </svg>
        <span class="aside" aria-hidden="true">
          {percent}
        </span>
      </div>
      <div class="aside">
        <time dateTime={notAfter}>{notAfter.slice(0, 16).replace("T", " ")} UTC</time>
      </div>
      {proxy !== worst.proxy && certificate.serial !== worst.loaded[0]?.serial && (
        <div class="aside clipped">
          first on <a href={proxyHref(proxy)}>{proxy}</a>
        </div>
      )}
    </div>
  );
}
