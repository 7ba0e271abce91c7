import { useEffect, useRef, useState } from "preact/hooks";
import type { Finding, ResourceKey } from "../../api/types";
import { Age, Ago } from "../../components/Age";
import { ResourceName } from "../../components/Names";
import { Status } from "../../components/Status";
import { count } from "../../format";
import { proxiesHref, resourceHref } from "../../links";
import { findingId, type Route, resourceParameter } from "../../route";
import { focusHref, reveal } from "./address";

const NAMED_AT_FIRST = 8;

export interface Entry {
  finding: Finding;
  relatedTotal: number;
  impactTotal: number;
}

export interface ProxyProps {
  route: Route;
  proxy: string;
  /** Whether what lies above has its height, so that a scroll to a finding will hold. */
  settled: boolean;
}

interface CardProps extends ProxyProps {
  entry: Entry;
  linked: boolean;
  startsOpen: boolean;
}

export function FindingCard({ route, proxy, settled, entry, linked, startsOpen }: CardProps) {
  const { finding } = entry;
  const subject = resourceParameter(finding.resource);
  const [open, setOpen] = useState(startsOpen || linked);
  const card = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    if (!linked) return;
    setOpen(true);
    card.current?.querySelector("summary")?.focus({ preventScroll: true });
    card.current?.scrollIntoView({ block: "nearest" });
  }, [linked, settled]);

  return (
    <details
      class="card finding"
      id={findingId(finding)}
      ref={card}
      open={open}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <span class="title">
          <Status word={finding.severity} />
          <b>{finding.code}</b>
          <ResourceName resource={finding.resource} />
          <span class="since">
            for <Age of={finding.since} />
          </span>
        </span>
        <span class="message">{finding.message}</span>
      </summary>
      <dl>
        <dt>Fix</dt>
        <dd>{finding.fix}</dd>
        <ResourceList
          proxy={proxy}
          title="Impact"
          resources={finding.impact}
          total={entry.impactTotal}
        />
        <ResourceList
          proxy={proxy}
          title="Related"
          resources={finding.related}
          total={entry.relatedTotal}
        />
        {finding.evidence.length > 0 && <dt>Evidence</dt>}
        {finding.evidence.map(({ source, text, at }, index) => (
          <dd key={`${index} ${source}`}>
            <figure>
              <figcaption>
                <code>{source}</code>{" "}
                <span>
                  read <Ago at={at} />
                </span>
              </figcaption>
              <pre>{text}</pre>
            </figure>
          </dd>
        ))}
        <dt>See also</dt>
        <dd class="names onward">
          <a href={finding.docs} target="_blank" rel="noreferrer">
            About {finding.code}
          </a>
          {subject !== "proxy" && (
            <>
              <a href={focusHref(route, subject)} onClick={() => reveal("chain")}>
                Trace in the chain
              </a>
              <a href={resourceHref(finding.resource, { proxy })}>Contents and diff</a>
            </>
          )}
          <a href={proxiesHref({ code: finding.code, resource: subject })}>All proxies with it</a>
        </dd>
      </dl>
    </details>
  );
}

interface ListProps {
  proxy: string;
  title: string;
  resources: ResourceKey[];
  total: number;
}

function ResourceList({ proxy, title, resources, total }: ListProps) {
  const [all, setAll] = useState(false);
  if (total === 0) return null;
  const shown = all ? resources : resources.slice(0, NAMED_AT_FIRST);
  const more = `${count(total - shown.length)} more`;
  return (
    <>
      <dt>{title}</dt>
      <dd class="names">
        {shown.map((resource) =>
          resource.type === "proxy" ? (
            <ResourceName key="proxy" resource={resource} />
          ) : (
            <a key={resourceParameter(resource)} href={resourceHref(resource, { proxy })}>
              <ResourceName resource={resource} />
            </a>
          ),
        )}
        {shown.length < resources.length ? (
          <button type="button" onClick={() => setAll(true)}>
            {more}
          </button>
        ) : (
          shown.length < total && <span class="muted">and {more}</span>
        )}
      </dd>
    </>
  );
}
