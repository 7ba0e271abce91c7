import type { ComponentChildren } from "preact";
import { Ago, Until } from "../../components/Age";
import { ProxyLink } from "../../components/Names";
import { Status, toneOf } from "../../components/Status";
import { type Column, Table } from "../../components/Table";
import { count } from "../../format";

type GateStatus = "pass" | "pending" | "fail" | "unknown";

interface Failure {
  proxy: string;
  status: GateStatus;
  reason: string;
}

export interface GateAnswer {
  status: GateStatus;
  reason: string;
  passed: number;
  total: number;
  failures: Failure[];
  evidenceAt: string | null;
  passesAt: string | null;
}

const COLUMNS: Column<Failure>[] = [
  { title: "Answer", cell: ({ status }) => <Status word={status} /> },
  { title: "Proxy", size: "wide", cell: ({ proxy }) => <ProxyLink id={proxy} /> },
  { title: "Reason", size: "main", cell: ({ reason }) => <p class="excerpt">{reason}</p> },
];

/** The children go between the answer and the long list. */
export function GateResult({
  answer,
  children,
}: {
  answer: GateAnswer;
  children: ComponentChildren;
}) {
  const { status, reason, passed, total, failures, evidenceAt, passesAt } = answer;
  return (
    <>
      <section class={`card gate-answer ${toneOf(status)}`} aria-label="Answer">
        <div class="gate-verdict">
          <span role="status">
            <Status word={status} />
          </span>

          {evidenceAt && (
            <span class="muted gate-age">
              oldest evidence <Ago at={evidenceAt} />
            </span>
          )}
        </div>
        <p class="excerpt">{reason}</p>
        {passesAt && (
          <p class="gate-opens">
            Opens by itself in <Until at={passesAt} />, at {new Date(passesAt).toLocaleTimeString()}
            , if nothing changes.
          </p>
        )}
      </section>
      {children}
      {failures.length > 0 && <Failures failures={failures} total={total - passed} />}
    </>
  );
}

function Failures({ failures, total }: { failures: Failure[]; total: number }) {
  return (
    <section>
      <h2>Not passing</h2>
      <Table label="Not passing" columns={COLUMNS} rows={failures} keyOf={({ proxy }) => proxy} />
      {failures.length < total && (
        <p class="pager">
          The worst {count(failures.length)} of {count(total)}. A selector narrows the question.
        </p>
      )}
    </section>
  );
}
