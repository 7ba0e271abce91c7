import type { Page, Problem, ProxyStatus, Summary } from "../../api/types";
import { useApi } from "../../api/useApi";
import { Age } from "../../components/Age";
import { ProxyLink, ResourceName } from "../../components/Names";
import { NoProxies } from "../../components/NoProxies";
import { Answer, Empty } from "../../components/Notices";
import { Pager } from "../../components/Pager";
import { ProxyTable } from "../../components/ProxyTable";
import { Status } from "../../components/Status";
import { type Column, Table } from "../../components/Table";
import { count, share } from "../../format";
import { pagePath } from "../../paging";
import { findingId, href, type Route, resourceParameter } from "../../route";
import { FailingSources } from "./FailingSources";
import { FleetSummary } from "./FleetSummary";
import "./problems.css";

const NAMED_PROXIES = 3;
const UNKNOWN_PROXIES = 10;

const COLUMNS: Column<Problem>[] = [
  { title: "Severity", cell: (problem) => <Status word={problem.severity} /> },
  { title: "Problem", size: "main", cell: (problem) => <Description problem={problem} /> },
  { title: "On", size: "wide", cell: (problem) => <Reach problem={problem} /> },
  { title: "For", cell: (problem) => <Age of={problem.since} /> },
];

export function ProblemsView({ route, summary }: { route: Route; summary: Summary }) {
  const problems = useApi<Page<Problem>>(pagePath("problems", route));
  const failingSources = summary.sourcesFailing > 0 && (
    <FailingSources total={summary.sourcesFailing} />
  );
  if (summary.proxies === 0)
    return (
      <>
        {failingSources}
        <NoProxies />
      </>
    );
  return (
    <>
      <FleetSummary summary={summary} />
      {failingSources}
      <section>
        <h2>Problems</h2>
        <Answer of={problems}>
          {(page) => (
            <>
              {page.total === 0 ? (
                <Empty>
                  Nothing found{summary.verdicts.unknown ? " on the proxies that can be seen" : ""}.
                </Empty>
              ) : (
                <Table label="Problems" columns={COLUMNS} rows={page.items} keyOf={findingId} />
              )}
              <Pager route={route} page={page} />
            </>
          )}
        </Answer>
      </section>
      {!!summary.verdicts.unknown && <UnknownProxies />}
    </>
  );
}

function Description({ problem }: { problem: Problem }) {
  const firstProxy = problem.proxies.slice(0, 1);
  return (
    <>
      <div class="title">
        <a href={href(["proxies", ...firstProxy], { finding: findingId(problem) })}>
          {problem.code}
        </a>
        <ResourceName resource={problem.resource} />
      </div>
      <p class="excerpt">{problem.message}</p>
    </>
  );
}

function Reach({ problem }: { problem: Problem }) {
  const named = problem.proxies.slice(0, NAMED_PROXIES);
  const all = href(["proxies"], {
    code: problem.code,
    resource: resourceParameter(problem.resource),
  });
  return (
    <>
      <a class="nowrap" href={all}>
        {share(problem.proxyCount, problem.proxyTotal)}
      </a>
      <div class="names">
        {named.map((id) => (
          <ProxyLink key={id} id={id} finding={findingId(problem)} />
        ))}
        {problem.proxyCount > named.length && (
          <a href={all}>+{count(problem.proxyCount - named.length)} more</a>
        )}
      </div>
    </>
  );
}

function UnknownProxies() {
  const unknown = useApi<Page<ProxyStatus>>(`proxies?verdict=unknown&limit=${UNKNOWN_PROXIES}`);
  return (
    <section>
      <h2>
        Unknown proxies <small>No recent evidence, so anything may be wrong there.</small>
      </h2>
      <Answer of={unknown}>
        {(page) => (
          <>
            <ProxyTable label="Unknown proxies" proxies={page.items} />
            {page.next && (
              <p class="pager">
                <a href={href(["proxies"], { verdict: "unknown" })}>See all {count(page.total)}</a>
              </p>
            )}
          </>
        )}
      </Answer>
    </section>
  );
}
