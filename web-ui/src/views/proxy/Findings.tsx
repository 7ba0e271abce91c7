import { useEffect, useRef, useState } from "preact/hooks";
import type { Finding, ResourceKey } from "../../api/types";
import { Age, Ago } from "../../components/Age";
import { ResourceName } from "../../components/Names";
import { Notice } from "../../components/Notices";
import { Status } from "../../components/Status";
import { count } from "../../format";
import { filtered, findingId, type Route, resourceParameter } from "../../route";

const FINDINGS_AT_A_TIME = 20;
const NAMED_RESOURCES = 12;

export function Findings({ route, findings }: { route: Route; findings: Finding[] }) {
  const [limit, setLimit] = useState(FINDINGS_AT_A_TIME);
  const wanted = route.query.get("finding");
  const linked = findings.find((finding) => findingId(finding) === wanted);
  const shown = findings.filter((finding, index) => index < limit || finding === linked);
  return (
    <>
      {wanted && !linked && (
        <Notice tone="plain">
          This proxy does not have <code>{wanted}</code> now.
        </Notice>
      )}
      {findings.length > 0 && (
        <section>
          <h2>Findings</h2>
          {shown.map((finding, index) => (
            <FindingCard
              key={findingId(finding)}
              route={route}
              finding={finding}
              linked={finding === linked}
              startsOpen={linked ? finding === linked : index === 0}
            />
          ))}
          {shown.length < findings.length && (
            <p class="pager">
              <span>
                {count(shown.length)} of {count(findings.length)}
              </span>
              <button type="button" onClick={() => setLimit(limit + FINDINGS_AT_A_TIME)}>
                Show more
              </button>
            </p>
          )}
        </section>
      )}
    </>
  );
}

interface CardProps {
  route: Route;
  finding: Finding;
  linked: boolean;
  startsOpen: boolean;
}

function FindingCard({ route, finding, linked, startsOpen }: CardProps) {
  const [open, setOpen] = useState(startsOpen);
  const card = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    if (!linked) return;
    setOpen(true);
    card.current?.querySelector("summary")?.focus({ preventScroll: true });
    card.current?.scrollIntoView({ block: "nearest" });
  }, [linked]);

  return (
    <details
      class="card finding"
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
        <ResourceList route={route} title="Impact" resources={finding.impact} />
        <ResourceList route={route} title="Related" resources={finding.related} />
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
        <dt>Manual</dt>
        <dd class="muted">
          <a href={finding.docs} target="_blank" rel="noreferrer">
            {finding.code}
          </a>
        </dd>
      </dl>
    </details>
  );
}

function ResourceList({
  route,
  title,
  resources,
}: {
  route: Route;
  title: string;
  resources: ResourceKey[];
}) {
  const [limit, setLimit] = useState(NAMED_RESOURCES);
  if (resources.length === 0) return null;
  return (
    <>
      <dt>{title}</dt>
      <dd class="names">
        {resources.slice(0, limit).map((resource) => (
          <a
            key={resourceParameter(resource)}
            href={filtered(route, { type: resource.type, q: resource.name, state: null })}
            onClick={() => document.getElementById("resources")?.scrollIntoView()}
          >
            <ResourceName resource={resource} />
          </a>
        ))}
        {resources.length > limit && (
          <button type="button" onClick={() => setLimit(limit * 4)}>
            {count(resources.length - limit)} more
          </button>
        )}
      </dd>
    </>
  );
}
