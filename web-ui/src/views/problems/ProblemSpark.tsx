import type { Problem, ResourceKey } from "../../api/types";
import { timelineHref } from "../../links";
import { Spark } from "../../recent/Spark";
import { type Change, groupBy, spansOf } from "../../recent/spans";
import type { Recent } from "../../recent/useRecent";
import { findingId, resourceParameter } from "../../route";

export function problemOf({ code, resource }: Change): string {
  return findingId({ code: code ?? "", resource });
}

interface Props {
  subject: { code: string; resource: ResourceKey };
  open?: Problem;
  recent: Recent;
}

/** When any proxy had the problem, and how often it came back on one. */
export function ProblemSpark({ subject, open, recent }: Props) {
  const { code, resource } = subject;
  const changes = recent.changes.filter((change) => problemOf(change) === findingId(subject));
  const byProxy = [...groupBy(changes, (change) => change.proxy).values()];
  // What came before the changes that were read is left blank, but `since` is known however old.
  const spans = byProxy
    .flatMap(spansOf)
    .map((span) => ({ ...span, start: Math.max(span.start, recent.knownSince) }));
  if (open)
    spans.push({
      level: open.severity,
      start: Date.parse(open.since),
      end: Number.POSITIVE_INFINITY,
    });
  const onsets = Math.max(0, ...byProxy.map((own) => own.filter(({ from }) => !from).length));
  const named = resource.type === "proxy" ? null : resourceParameter(resource);
  return (
    <a class="spark-link" href={timelineHref({ code, resource: named })}>
      <Spark spans={spans} hour={{ ...recent, knownSince: Number.NEGATIVE_INFINITY }} />
      {onsets > 1 && `began ${onsets} times`}
    </a>
  );
}
