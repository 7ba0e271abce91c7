import type { ComponentType } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ProxyStatus } from "../../../api/types";
import { useApi } from "../../../api/useApi";
import { Answer, Empty, Notice } from "../../../components/Notices";
import { Status } from "../../../components/Status";
import { count } from "../../../format";
import { gateHref, resourceHref } from "../../../links";
import { filtered, findingId, href, type Route, resourceParameter } from "../../../route";
import { focusHref, linkedFinding, reveal } from "../address";
import { Legend } from "./Legend";
import type { PictureProps } from "./Picture";
import type { Chain, ChainNode, Fold } from "./types";
import { describe, isAbsent, narrator, noun, standing } from "./words";
import "./chain.css";

interface Props {
  route: Route;
  proxy: ProxyStatus;
  /** Called once the section has its height. */
  onSettled(): void;
}

export function ChainSection({ route, proxy, onSettled }: Props) {
  const subject = linkedFinding(route)?.resource;
  const focus = route.query.get("focus") ?? (subject === "proxy" ? undefined : subject);
  const query = focus ? `?${new URLSearchParams({ focus })}` : "";
  const loaded = useApi<Chain>(`proxies/${encodeURIComponent(proxy.id)}/chain${query}`);
  // The picture stays while the one for another focus is on its way.
  const last = useRef<Chain>(undefined);
  if (loaded.data || loaded.error) last.current = loaded.data;
  const chain = last.current;
  const Picture = usePicture();
  const settled = Boolean(loaded.error ?? (chain && Picture));
  useEffect(() => {
    if (settled) onSettled();
  }, [settled]);

  // Filter chains and plugins are not listed on their own.
  const foldHref = ({ kind }: Fold) => {
    const type = kind === "filters" ? "listener" : kind === "wasm" ? null : kind;
    return filtered(route, { type, q: null, state: null });
  };
  return (
    <section id="chain">
      <h2>Chain {chain && chain.nodes.length > 0 && <small>{extent(chain)}</small>}</h2>
      {route.query.has("focus") && (loaded.error || loaded.data?.focus === null) && (
        <Notice tone="plain">
          The chain does not have <code>{focus}</code> now.{" "}
          <a href={focusHref(route, null)}>Clear focus</a>
        </Notice>
      )}
      {chain?.intended && chain.nodes.length > 0 && (
        <Notice tone="unknown">
          This is what the control plane intends. Only the admin API can show what is in effect.
        </Notice>
      )}
      <Answer of={{ ...loaded, data: chain }}>
        {(drawn) =>
          drawn.nodes.length === 0 ? (
            <Empty>Nothing to draw: no resources have been seen.</Empty>
          ) : (
            <div class={`card chain${proxy.verdict === "unknown" ? " outdated" : ""}`}>
              {Picture === null && <p class="loading">Loading…</p>}
              {Picture === "failed" && (
                <p class="loading">The picture could not be fetched. Reload the page.</p>
              )}
              {typeof Picture === "function" && (
                <Picture
                  chain={drawn}
                  focusHref={(id) => focusHref(route, id)}
                  foldHref={foldHref}
                  onUnfold={() => reveal("resources")}
                />
              )}
              {drawn.nodes
                .filter((node) => node.id === drawn.focus)
                .map((node) => (
                  <Focused key={node.id} route={route} proxy={proxy.id} node={node} />
                ))}
              <div class="chain-foot">
                <AsText chain={drawn} />
                <Legend links={drawn.links} />
              </div>
            </div>
          )
        }
      </Answer>
    </section>
  );
}

/** The layout library is fetched apart, so that findings never wait for it. */
function usePicture() {
  const [picture, setPicture] = useState<ComponentType<PictureProps> | "failed" | null>(null);
  useEffect(() => {
    import("./Picture").then(
      (module) => setPicture(() => module.Picture),
      () => setPicture("failed"),
    );
  }, []);
  return picture;
}

function extent({ nodes, folds }: Chain): string {
  if (folds.length === 0) return "Select a part to trace it";
  const total = folds.reduce((sum, fold) => sum + fold.count, nodes.length);
  const faults = folds.reduce((sum, fold) => sum + fold.faults, 0);
  const hidden = faults > 0 ? `; ${count(faults)} more at fault are folded` : "";
  return `${count(nodes.length)} of ${count(total)} parts drawn${hidden}. Trace any other from the table below`;
}

function Focused({ route, proxy, node }: { route: Route; proxy: string; node: ChainNode }) {
  const word = standing(node);
  const finding = node.code && findingId({ code: node.code, resource: node.resource });
  return (
    <div class="focused">
      <div class="title">
        {word && <Status word={word} />}
        <span>
          <span class="kind">{noun(node.kind)}</span> <code>{node.name}</code>
        </span>
        <span class="muted">{node.detail}</span>
      </div>
      <p class="excerpt">
        {node.reason || (isAbsent(node) && "It is referred to, and the proxy does not have it.")}
      </p>
      <div class="names">
        {finding && (
          <a href={href(route.path, { finding }, route.query)} onClick={() => reveal(finding)}>
            Evidence and fix
          </a>
        )}
        <a href={resourceHref(node.resource, { proxy })}>Open {noun(node.resource.type)}</a>
        <a href={gateHref("traffic", { proxy, resource: resourceParameter(node.resource) })}>
          Gate on it
        </a>
        <a href={focusHref(route, null)}>Clear focus</a>
      </div>
    </div>
  );
}

function AsText({ chain }: { chain: Chain }) {
  const [open, setOpen] = useState(false);
  const links = [...chain.links].sort((a, b) => Number(!a.fault) - Number(!b.fault));
  const lines = [...links.map(narrator(chain)), ...chain.nodes.map(describe)];
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>As text</summary>
      {open && (
        <ul aria-label="The chain as text">
          {lines.map((line, index) => (
            <li key={`${index} ${line}`}>{line}</li>
          ))}
        </ul>
      )}
    </details>
  );
}
