import type { ResourceKey } from "../../api/types";
import { useApi } from "../../api/useApi";
import { Answer, Empty } from "../../components/Notices";
import { gateHref, timelineHref } from "../../links";
import { pagePath } from "../../paging";
import { resourceParameter } from "../../route";
import type { ViewProps } from "../../view";
import { DiffPanel } from "./DiffPanel";
import { HOLDER_FILTERS, Holders, Variants } from "./Holders";
import { RolloutPanel } from "./RolloutPanel";
import { Stages } from "./Stages";
import { pathOf, type Rollout } from "./types";
import "./resource.css";

export function ResourceView({ route }: ViewProps) {
  const resource = { type: route.path[1] ?? "", name: route.path[2] ?? "" };
  const path = `rollouts/${pathOf(resource)}`;
  // Apart, so that a filter of the list does not blank the rest.
  const overview = useApi<Rollout>(`${path}?limit=1`);
  const timeline = timelineHref({ resource: resourceParameter(resource) });
  if (overview.error?.status === 404) {
    return (
      <Empty>
        No proxy has, or refers to, {resource.type} <code>{resource.name}</code> now.{" "}
        <a href={timeline}>See its timeline</a>
      </Empty>
    );
  }
  return (
    <Answer of={overview}>
      {(rollout) => (
        <>
          <section>
            <div class="heading">
              <h1>
                <span class="kind">{resource.type}</span> <code>{resource.name}</code>
              </h1>
              <div class="resource-actions">
                <a class="button" href={timeline}>
                  Timeline
                </a>
                <a class="button" href={question(resource, rollout, route.query.get("proxy"))}>
                  Ask a gate
                </a>
              </div>
            </div>
            <Stages route={route} rollout={rollout} />
          </section>
          <DiffPanel route={route} resource={resource} variants={rollout.variantCount} />
          <RolloutPanel route={route} resource={resource} />
          <Variants route={route} rollout={rollout} />
          <Holders route={route} path={pagePath(path, route, HOLDER_FILTERS)} rollout={rollout} />
        </>
      )}
    </Answer>
  );
}

/** Is what is intended in effect? Without a control plane: are the commonest contents? */
function question(resource: ResourceKey, rollout: Rollout, proxy: string | null): string {
  const asked = { resource: resourceParameter(resource), proxy };
  const digest = rollout.variants[0]?.digest;
  if (rollout.intended.proxyCount > 0) return gateHref("effective", { ...asked, intended: "true" });
  return digest ? gateHref("effective", { ...asked, digest }) : gateHref("traffic", asked);
}
