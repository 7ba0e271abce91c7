import { type Summary, VERDICTS } from "../../api/types";
import { Ago } from "../../components/Age";
import { Icon, Status, toneOf } from "../../components/Status";
import { count, proxyCount } from "../../format";
import { proxiesHref } from "../../links";
import { headline } from "./headline";

export function FleetSummary({ summary, selector }: { summary: Summary; selector: string | null }) {
  const { verdict, text } = headline(summary);
  const tile = (value: number) => (
    <span class="figure">
      <b>{count(value)}</b> of {count(summary.proxies)}
    </span>
  );
  return (
    <section aria-label="Fleet">
      <div class="heading">
        <h1>
          <Icon word={verdict} />
          {text}
        </h1>
        <p class="muted">
          {proxyCount(summary.proxies)}
          {selector && (
            <>
              {" "}
              with <code>{selector}</code>
            </>
          )}
          , last polled <Ago at={summary.evidenceAt} />
        </p>
      </div>
      <div class="card tiles verdicts">
        <a
          class={summary.ackedNotInEffect > 0 ? "lead bad" : "lead zero"}
          href={proxiesHref({ sync: "acked", verdict: "failing", selector })}
        >
          <span class="status">ACKed, but not in effect</span>
          {tile(summary.ackedNotInEffect)}
        </a>
        {VERDICTS.map((each) => (
          <a
            key={each}
            class={summary.verdicts[each] ? toneOf(each) : "zero"}
            href={proxiesHref({ verdict: each, selector })}
          >
            <Status word={each} />
            {tile(summary.verdicts[each] ?? 0)}
          </a>
        ))}
      </div>
    </section>
  );
}
