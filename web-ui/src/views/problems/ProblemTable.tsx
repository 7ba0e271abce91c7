import type { Problem } from "../../api/types";
import { Age } from "../../components/Age";
import { ProxyLink, ResourceLink } from "../../components/Names";
import { Status } from "../../components/Status";
import { type Column, Table } from "../../components/Table";
import { count, share } from "../../format";
import { evidenceHref, proxiesHref } from "../../links";
import type { Recent } from "../../recent/useRecent";
import { findingId, resourceParameter } from "../../route";
import { ProblemSpark } from "./ProblemSpark";

const NAMED_PROXIES = 2;

interface Props {
  problems: Problem[];
  selector: string | null;
  recent?: Recent;
}

export function ProblemTable({ problems, selector, recent }: Props) {
  const columns: Column<Problem>[] = [
    { title: "Severity", cell: (problem) => <Status word={problem.severity} /> },
    { title: "Problem", size: "main", cell: (problem) => <Description problem={problem} /> },
    {
      title: "On",
      size: "wide",
      cell: (problem) => <Reach problem={problem} selector={selector} />,
    },
    { title: "For", cell: (problem) => <Age of={problem.since} /> },
    {
      // History has no labels to select by.
      title: selector ? "Last hour, all proxies" : "Last hour",
      cell: (problem) =>
        recent && <ProblemSpark subject={problem} open={problem} recent={recent} />,
    },
  ];
  return (
    <div class="problem-table">
      <Table label="Problems" columns={columns} rows={problems} keyOf={findingId} />
    </div>
  );
}

function Description({ problem }: { problem: Problem }) {
  return (
    <>
      <div class="title">
        <a href={evidenceHref(problem)}>{problem.code}</a>
        <ResourceLink resource={problem.resource} />
      </div>
      <p class="excerpt">{problem.message}</p>
    </>
  );
}

function Reach({ problem, selector }: { problem: Problem; selector: string | null }) {
  const named = problem.proxies.slice(0, NAMED_PROXIES);
  const all = proxiesHref({
    code: problem.code,
    resource: resourceParameter(problem.resource),
    selector,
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
          <a href={all}>+{count(problem.proxyCount - named.length)}</a>
        )}
      </div>
    </>
  );
}
