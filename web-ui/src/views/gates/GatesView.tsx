import { readToken } from "../../api/token";
import { useApi } from "../../api/useApi";
import { Answer, Empty, Notice } from "../../components/Notices";
import { gateHref } from "../../links";
import { href } from "../../route";
import type { ViewProps } from "../../view";
import { Copy } from "./Copy";
import { type GateAnswer, GateResult } from "./GateResult";
import { GATES, type Gate, WHOM } from "./gates";
import { QuestionForm } from "./QuestionForm";
import { gateUrl, isComplete, livePath, takes, waitCommand } from "./question";
import { useDraft } from "./useDraft";
import "./gates.css";

export function GatesView({ route }: ViewProps) {
  const name = route.query.get("gate") ?? "traffic";
  const gate = GATES.find((each) => each.name === name);
  const question = new URLSearchParams(route.query);
  question.delete("gate");
  const whom = Object.fromEntries(WHOM.map((field) => [field.name, question.getAll(field.name)]));
  return (
    <section>
      <div class="heading">
        <h1>Gates</h1>
        <p class="muted">A yes or no for a pipeline, a rollout or a probe to wait on.</p>
      </div>
      <nav class="choices gate-choices" aria-label="Gates">
        {GATES.map((each) => (
          <a
            key={each.name}
            class="card"
            href={each === gate ? href(route.path, {}, route.query) : gateHref(each.name, whom)}
            aria-current={each === gate || undefined}
          >
            <b>{each.name}</b> {each.asks}
          </a>
        ))}
      </nav>
      {gate ? (
        <Asking key={gate.name} gate={gate} question={question} />
      ) : (
        <Empty>
          There is no gate named <code>{name}</code>. Choose one above.
        </Empty>
      )}
    </section>
  );
}

function Asking({ gate, question }: { gate: Gate; question: URLSearchParams }) {
  const draft = useDraft(gate, question);
  // To ask without them would answer a wider question than the link meant.
  const strays = [...question].filter(([name, value]) => !takes(gate, name, value));
  const asked = strays.length === 0 && isComplete(gate, question);
  const answer = useApi<GateAnswer>(asked ? livePath(gate, question) : null);
  const refusal = answer.error?.status === 400 ? answer.error.message : null;
  const command = waitCommand(location.href, gate, question);
  return (
    <div class="gate">
      <QuestionForm gate={gate} draft={draft} refusal={refusal} />
      <div
        class={
          answer.data && (draft.pending || answer.error) ? "gate-output outdated" : "gate-output"
        }
      >
        {strays.length > 0 ? (
          <Notice tone="warn">
            This form has no place for{" "}
            <code>{strays.map((pair) => pair.join("=")).join(", ")}</code>.{" "}
            <a href={draft.href}>Ask without it</a>
          </Notice>
        ) : !asked || refusal ? (
          <Empty>
            {refusal ? "The server refused this question. The form says why." : gate.prompt}
          </Empty>
        ) : (
          <Answer of={answer}>
            {(data) => (
              <GateResult answer={data}>
                <section class="card gate-copies" aria-label="Use it">
                  {command && <Copy what="command" text={command} disabled={draft.pending} />}
                  <Copy
                    what="URL"
                    text={gateUrl(location.href, gate, question)}
                    disabled={draft.pending}
                  />
                  <p class="muted">
                    {command && "The command exits with 0 once the gate passes. "}
                    The URL answers 200 for a pass, and otherwise 503.
                    {command && readToken() !== null && (
                      <>
                        {" "}
                        Neither holds your token: set <code>AFTERACK_TOKEN</code>, or send{" "}
                        <code>Authorization: Bearer</code>.
                      </>
                    )}
                  </p>
                </section>
              </GateResult>
            )}
          </Answer>
        )}
      </div>
    </div>
  );
}
