import type { ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { ResourceKey } from "../../api/types";
import { useApi } from "../../api/useApi";
import { Answer, Notice } from "../../components/Notices";
import { RangeFilter } from "../../history/RangeFilter";
import { type Series, withQuery } from "../../history/series";
import { href, type Route, resourceParameter } from "../../route";

type Chart = ComponentType<{ series: Series }>;

export function RolloutPanel({ route, resource }: { route: Route; resource: ResourceKey }) {
  // History has no record of endpoints that merely churn.
  const ways = resource.type === "endpoints" ? ["state"] : ["contents", "state"];
  const by = ways.find((way) => way === route.query.get("by")) ?? ways[0];
  const series = useApi<Series>(
    withQuery("series", {
      resource: resourceParameter(resource),
      by,
      since: route.query.get("since"),
      until: route.query.get("until"),
    }),
  );
  const [code, setCode] = useState<{ RolloutChart: Chart } | "failed">();
  useEffect(() => {
    import("./RolloutChart").then(setCode, () => setCode("failed"));
  }, []);
  return (
    <section>
      <div class="panel-heading">
        <h2>
          Rollout <small>proxies over time</small>
        </h2>
        <nav class="segments" aria-label="Count proxies by">
          {ways.map((way) => (
            <a
              key={way}
              href={href(route.path, { by: way }, route.query)}
              aria-current={way === by ? "true" : undefined}
            >
              By {way}
            </a>
          ))}
        </nav>
        <RangeFilter route={route} />
      </div>
      <div class="card rollout">
        {code === "failed" ? (
          <Notice tone="bad">The chart could not be fetched. Reload the page.</Notice>
        ) : (
          <Answer of={series}>{(answer) => code && <code.RolloutChart series={answer} />}</Answer>
        )}
      </div>
    </section>
  );
}
