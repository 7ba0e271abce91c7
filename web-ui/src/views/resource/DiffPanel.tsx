import { useMemo, useState } from "preact/hooks";
import type { ResourceKey } from "../../api/types";
import { useApi } from "../../api/useApi";
import { Ago } from "../../components/Age";
import { AppliedFilter } from "../../components/Filters";
import { ProxyLink } from "../../components/Names";
import { Answer } from "../../components/Notices";
import { Status } from "../../components/Status";
import { plural } from "../../format";
import { withQuery } from "../../history/series";
import { href, type Route } from "../../route";
import { type Hunk, hunksOf } from "./hunks";
import { type Against, type Diff, pathOf, shortDigest } from "./types";

const BASES: Record<Against, string> = {
  intended: "Intended",
  "last-good": "Last good",
  commonest: "Commonest",
};

export function DiffPanel(props: { route: Route; resource: ResourceKey; variants: number }) {
  const { route, resource, variants } = props;
  const proxy = route.query.get("proxy");
  const asked = route.query.get("against");
  const diff = useApi<Diff>(withQuery(`diffs/${pathOf(resource)}`, { proxy, against: asked }));
  const chosen = diff.data?.against ?? asked;
  return (
    <section id="diff">
      <div class="panel-heading">
        <h2>Diff</h2>
        <AppliedFilter route={route} name="proxy" label="On" />
        <nav class="segments" aria-label="Compare live contents with">
          {Object.entries(BASES)
            .filter(([against]) => against !== "commonest" || variants > 1 || against === chosen)
            .map(([against, label]) => (
              <a
                key={against}
                href={href(route.path, { against }, route.query)}
                aria-current={against === chosen ? "true" : undefined}
              >
                {label}
              </a>
            ))}
        </nav>
      </div>
      <Answer of={diff}>
        {(answer) => (
          <Sides key={answer.holder.proxy + answer.against} diff={answer} type={resource.type} />
        )}
      </Answer>
    </section>
  );
}

function Sides({ diff, type }: { diff: Diff; type: string }) {
  const { holder, live } = diff;
  const base = diff.likeness === null ? live : diff.base;
  const text = JSON.stringify([base, live]);
  const hunks = useMemo(() => hunksOf(base, live), [text]);
  const changed = hunks.some(({ lines }) => lines[0]?.sign !== " ");
  const remark = remarkOn(diff, type, changed);
  return (
    <div class="card diff">
      <div class="diff-about">
        <div class="title">
          <ProxyLink id={holder.proxy} />
          <Status word={holder.state} />
        </div>
        {holder.reason && <p class="excerpt">{holder.reason}</p>}
        {remark && <p class="diff-remark">{remark}</p>}
      </div>
      {changed && (
        <div class="diff-key">
          <span>
            <b class="removed">−</b> {BASES[diff.against]}
            <Named version={diff.baseVersion} digest={diff.baseDigest} />
            {diff.replacedAt && (
              <span class="muted">
                , replaced <Ago at={diff.replacedAt} />
              </span>
            )}
          </span>
          <span>
            <b class="added">+</b> Live
            <Named version={holder.version} digest={holder.digest} />
          </span>
        </div>
      )}
      {hunks.map((hunk) => (
        <Lines key={`${hunk.folded}${hunk.lines[0]?.index}`} hunk={hunk} whole={!changed} />
      ))}
      {diff.cut && (
        <p class="diff-about muted">
          This is only the start. <code>/api/v1/proxies/ID/resources/TYPE/NAME</code> has it all.
        </p>
      )}
    </div>
  );
}

function Named({ version, digest }: { version: string | null; digest: string | null }) {
  return (
    <span class="muted">
      {version && ` · version ${version}`}
      {digest && ` · ${shortDigest(digest)}`}
    </span>
  );
}

function Lines({ hunk: { folded, lines }, whole }: { hunk: Hunk; whole: boolean }) {
  const [open, setOpen] = useState(false);
  const size = plural(lines.length, whole ? "line" : "unchanged line");
  return (
    <>
      {folded && (
        <button type="button" class="diff-fold" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? "Hide" : "Show"} {whole ? `the live contents, ${size}` : size}
        </button>
      )}
      {(open || !folded) && (
        <pre>
          {lines.map(({ sign, text, index }) => {
            const Tag = sign === "+" ? "ins" : sign === "-" ? "del" : "span";
            return <Tag key={index}>{text}</Tag>;
          })}
        </pre>
      )}
    </>
  );
}

function remarkOn({ against, likeness, holder, cut }: Diff, type: string, changed: boolean) {
  if (likeness === null) {
    if (against === "commonest") return "No proxy holds it.";
    if (against === "intended")
      return "The intended contents are not known. They come from a control plane that serves CSDS with contents.";
    return type === "endpoints"
      ? "No last good contents are kept. For endpoints they are kept in memory, once Afterack sees a working set replaced."
      : "No last good contents are kept. They are kept once Afterack sees working contents replaced on this proxy.";
  }
  if (holder.digest === null) return "The proxy does not hold it.";
  if (likeness === "same")
    return `The live contents are the same as the ${BASES[against].toLowerCase()} ones.`;
  if (likeness === "incomparable")
    return "No difference shows, but a part that could hold one cannot be compared.";
  if (changed) return null;
  return cut
    ? "They differ beyond what is shown."
    : "They differ only in what is redacted or not shown.";
}
