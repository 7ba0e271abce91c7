import { useApi } from "../../api/useApi";
import { AppliedFilter, ChoiceFilter, ClearFilters, SearchFilter } from "../../components/Filters";
import { Answer, Empty, Notice } from "../../components/Notices";
import { Pager } from "../../components/Pager";
import { Strip } from "../../history/HistoryStrip";
import { RangeFilter } from "../../history/RangeFilter";
import { clockTime, type Series, withQuery } from "../../history/series";
import { pagePath } from "../../paging";
import { filtered, TRAIL } from "../../route";
import type { ViewProps } from "../../view";
import { rowsOf, type WavePage } from "./rows";
import { WaveTable } from "./WaveTable";
import "./timeline.css";

const KINDS = ["verdict", "finding", "resource", "sync", "restart"];
const FILTERS = ["proxy", "resource", "code", "kind", "wave", "since", "until"];

export function TimelineView({ route }: ViewProps) {
  const [proxy, resource, since, until] = ["proxy", "resource", "since", "until"].map((name) =>
    route.query.get(name),
  );
  const series = useApi<Series>(withQuery("series", { proxy, resource, since, until }));
  const waves = useApi<WavePage>(
    pagePath("timeline", route, FILTERS) + (since || until ? "" : "&since=1h"),
  );
  const opened = route.query.has("wave");
  return (
    <section class="timeline">
      <div class="heading">
        <h1>Timeline</h1>
        <p class="muted">What changed, newest first. Like changes close in time share a row.</p>
      </div>
      <div class="filters">
        <SearchFilter route={route} name="proxy" label="Exact proxy id" />
        <ChoiceFilter route={route} name="kind" label="Kind" choices={KINDS} />
        <AppliedFilter route={route} name="resource" label="Resource" />
        <AppliedFilter route={route} name="code" label="Finding" />
        <ClearFilters route={route} names={FILTERS} />
        <RangeFilter route={route} />
      </div>
      <div class="card timeline-strip">
        <h2>
          {resource && resource !== "proxy" ? "State" : "Verdict"}
          <small>
            {proxy ? <code>{proxy}</code> : "share of proxies, small shares drawn larger"}
          </small>
        </h2>
        <Answer of={series}>{(answer) => <Strip series={answer} tall />}</Answer>
      </div>
      {opened && (
        <Notice tone="plain">
          These are the transitions of one row.{" "}
          <a href={filtered(route, { wave: null })}>Show all that happened around them</a>
        </Notice>
      )}
      <Answer of={waves}>
        {(page) => {
          const gaps = opened ? [] : (series.data?.gaps ?? []);
          const rows = rowsOf(page, gaps, !route.query.has(TRAIL));
          return (
            <>
              {page.cutAt && (
                <Notice tone="warn">
                  Too much has happened to gather it all: this list goes back to{" "}
                  {clockTime(page.cutAt)}. Narrow the filters, or{" "}
                  <a href={filtered(route, { since: null, until: page.cutAt })}>go on from there</a>
                  .
                </Notice>
              )}
              {rows.length === 0 ? (
                <Empty>
                  No transition is recorded for this range and these filters.{" "}
                  {since !== "168h" && (
                    <a href={filtered(route, { since: "168h", until: null, wave: null })}>
                      Look at 7 days
                    </a>
                  )}
                </Empty>
              ) : (
                <WaveTable route={route} rows={rows} />
              )}
              <Pager route={route} page={page} />
            </>
          );
        }}
      </Answer>
    </section>
  );
}
