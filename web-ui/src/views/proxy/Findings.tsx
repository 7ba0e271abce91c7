import type { Page } from "../../api/types";
import { useApi } from "../../api/useApi";
import { Answer, Notice } from "../../components/Notices";
import { count } from "../../format";
import { findingId, href } from "../../route";
import { linkedFinding } from "./address";
import { type Entry, FindingCard, type ProxyProps } from "./FindingCard";

const PAGE_SIZE = 10;
/** The cursors of the pages walked so far. The resource table has its own. */
const TRAIL = "findingsAfter";

export function Findings(props: ProxyProps) {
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
function OffThePage({ filters, ...props }: ProxyProps & { filters: Record<string, string> }) {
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
