import { useEffect, useRef, useState } from "preact/hooks";
import type { Finding, Page, ResourceKey } from "../../api/types";
import { useApi } from "../../api/useApi";
import { Age, Ago } from "../../components/Age";
import { ResourceName } from "../../components/Names";
import { Answer, Notice } from "../../components/Notices";
import { Status } from "../../components/Status";
import { count } from "../../format";
import { proxiesHref, resourceHref } from "../../links";
import { findingId, href, type Route, resourceParameter } from "../../route";
import { focusHref, linkedFinding, reveal } from "./address";

const PAGE_SIZE = 10;
const NAMED_AT_FIRST = 8;
/** The cursors of the pages walked so far. The resource table has its own. */
const TRAIL = "findingsAfter";

interface Entry {
  finding: Finding;
  relatedTotal: number;
  impactTotal: number;
}

interface Props {
  route: Route;
  proxy: string;
  /** Whether what lies above has its height, so that a scroll to a finding will hold. */
  settled: boolean;
}

export function Findings(props: Props) {
  const { route, proxy } = props;
  const trail = route.query.getAll(TRAIL);
  const cursor = trail.at(-1);
  const loaded = useApi<Page<Entry>>(
    findingsPath(proxy, { limit: String(PAGE_SIZE), ...(cursor && { cursor }) }),
  );
  const wanted = route.query.get("finding");
  const filters = linkedFinding(route);
  if (loaded.data?.total === 0 && !filters && !loaded.error) return null;
  const pageLink = (label: string, cursors: string[]) => (
    <a class="button" href={href(route.path, { [TRAIL]: cursors }, route.query)}>
      {label}
    </a>
  );
  const skipped = trail.length * PAGE_SIZE;
  return (
    <section>
      <h2>Findings {loaded.data && <small>{count(loaded.data.total)}</small>}</h2>
      <Answer of={loaded}>
        {({ items, total, next }) => (
          <>
            {filters && !items.some(({ finding }) => findingId(finding) === wanted) && (
              <OffThePage {...props} filters={filters} />
            )}
            {items.map((entry, index) => (
              <FindingCard
                {...props}
                key={findingId(entry.finding)}
                entry={entry}
                linked={findingId(entry.finding) === wanted}
                startsOpen={!wanted && index === 0}
              />
            ))}
            {(next || skipped > 0) && (
              <nav class="pager" aria-label="More findings">
                <span>
                  {items.length === 0
                    ? "Past the end"
                    : `${count(skipped + 1)}–${count(skipped + items.length)}`}{" "}
                  of {count(total)}
                </span>
                {skipped > 0 && pageLink("Previous", trail.slice(0, -1))}
                {next && pageLink("Next", [...trail, next])}
              </nav>
            )}
          </>
        )}
      </Answer>
    </section>
  );
}

function findingsPath(proxy: string, query: Record<string, string>): string {
  return `proxies/${encodeURIComponent(proxy)}/findings?${new URLSearchParams(query)}`;
}

/** A link to a finding opens it, on whichever page it is. */
function OffThePage({ filters, ...props }: Props & { filters: Record<string, string> }) {
  const loaded = useApi<Page<Entry>>(findingsPath(props.proxy, filters));
  return (
    <Answer of={loaded}>
      {({ items: [entry] }) =>
        entry ? (
          <FindingCard {...props} entry={entry} linked startsOpen />
        ) : (
          <Notice tone="plain">
            This proxy does not have <code>{props.route.query.get("finding")}</code> now.
          </Notice>
        )
      }
    </Answer>
  );
}

interface CardProps extends Props {
  entry: Entry;
  linked: boolean;
  startsOpen: boolean;
}

function FindingCard({ route, proxy, settled, entry, linked, startsOpen }: CardProps) {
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
