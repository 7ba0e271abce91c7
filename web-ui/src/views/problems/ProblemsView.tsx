import { type Page, type Problem, SEVERITIES, type Summary } from "../../api/types";
import { useApi } from "../../api/useApi";
import { Facets } from "../../components/Facets";
import { ClearFilters, SearchFilter } from "../../components/Filters";
import { LabelFilter } from "../../components/LabelFilter";
import { NoProxies } from "../../components/NoProxies";
import { Answer, Empty } from "../../components/Notices";
import { Pager } from "../../components/Pager";
import { ServiceNotices } from "../../components/ServiceNotices";
import { pagePath } from "../../paging";
import { useRecent } from "../../recent/useRecent";
import { useSelectedSummary } from "../../selector";
import type { ViewProps } from "../../view";
import { Cleared } from "./Cleared";
import { FailingSources } from "./FailingSources";
import { FleetSummary } from "./FleetSummary";
import { ProblemTable } from "./ProblemTable";
import { UnknownProxies } from "./UnknownProxies";
import "./problems.css";

const FILTERS = ["q", "severity", "selector"];

export function ProblemsView({ route, summary: fleet }: ViewProps) {
  const selector = route.query.get("selector") || null;
  const summary = useSelectedSummary(route, fleet).data;
  const problems = useApi<Page<Problem>>(pagePath("problems", route, FILTERS));
  const recent = useRecent("finding");
  const filtering = FILTERS.some((name) => route.query.get(name));
  const ownTroubles = (
    <>
      {fleet.sourcesFailing > 0 && <FailingSources total={fleet.sourcesFailing} />}
      <ServiceNotices summary={fleet} />
    </>
  );
  if (fleet.proxies === 0) {
    return (
      <>
        {ownTroubles}
        <NoProxies />
      </>
    );
  }
  const open = problems.data;
  const allInView = !filtering && open && open.items.length === open.total;
  return (
    <>
      {summary && <FleetSummary summary={summary} selector={selector} />}
      {ownTroubles}
      <section>
        <h2>Problems</h2>
        {(filtering || Object.values(fleet.problems).some(Boolean)) && (
          <div class="filters">
            <SearchFilter route={route} name="q" label="Search problems" />
            <LabelFilter route={route} />
            <Facets
              route={route}
              name="severity"
              label="Severity"
              choices={SEVERITIES}
              counts={summary?.problems}
            />
            <ClearFilters route={route} names={FILTERS} />
          </div>
        )}
        <Answer of={problems}>
          {(page) => (
            <>
              {page.total === 0 ? (
                <Empty>
                  {filtering ? "No problem matches these filters." : nothingFound(fleet)}
                </Empty>
              ) : (
                <ProblemTable problems={page.items} selector={selector} recent={recent} />
              )}
              <Pager route={route} page={page} />
            </>
          )}
        </Answer>
      </section>
      {!!summary?.verdicts.unknown && <UnknownProxies route={route} selector={selector} />}
      {allInView && recent && <Cleared recent={recent} open={open.items} />}
    </>
  );
}

function nothingFound({ verdicts }: Summary): string {
  return verdicts.unknown
    ? "Nothing found on the proxies that can be seen."
    : "Nothing found. Config that is rejected, or ACKed and not in effect, will appear here.";
}
