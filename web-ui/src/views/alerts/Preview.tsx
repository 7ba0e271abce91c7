import type { Page } from "../../api/types";
import { useApi } from "../../api/useApi";
import { ResourceName } from "../../components/Names";
import { Answer } from "../../components/Notices";
import { count, plural, proxyCount } from "../../format";
import { listPath, PAGE_SIZE } from "../../paging";
import { useSettled } from "../../useSettled";
import { ANY_RESOURCE, globMatches, proxiesWith, subjectOf } from "./match";
import type { Alert, AlertPage, Match } from "./types";

const NAMED = 4;

/** The current alerts that a silence with these matchers would touch. */
export function Preview({ match }: { match: Match }) {
  const pattern = match.resource || ANY_RESOURCE;
  const selector = useSettled(match.selector ?? "");
  // The route takes one resource, so a pattern is applied here.
  const resource = pattern.includes("*") ? null : pattern.replace(/^proxy\/$/, "proxy");
  const filters = { code: match.code.join(","), severity: match.severity.join(","), resource };
  const alerts = useApi<AlertPage>(useSettled(listPath("alerts", PAGE_SIZE, filters)));
  if (alerts.error?.status === 400) return <p>{alerts.error.message}</p>;
  return (
    <Answer of={alerts}>
      {({ items, total }) => {
        const matching = items.filter((alert) => globMatches(pattern, subjectOf(alert)));
        return (
          <>
            <p>
              <strong>Matches {plural(matching.length, "current alert")}</strong>
              {total > items.length && ` among the first ${items.length} of ${count(total)}`}
              {selector && " before labels are applied"}, and any like{" "}
              {matching.length === 1 ? "it" : "them"} to come.
            </p>
            {matching.slice(0, NAMED).map((alert) => (
              <p key={alert.id}>
                {alert.code} on <ResourceName resource={alert.resource} />:{" "}
                {selector ? (
                  <Selected alert={alert} selector={selector} />
                ) : (
                  proxyCount(alert.affected)
                )}
              </p>
            ))}
            {matching.length > NAMED && <p>and {count(matching.length - NAMED)} more</p>}
          </>
        );
      }}
    </Answer>
  );
}

function Selected({ alert, selector }: { alert: Alert; selector: string }) {
  const { data, error } = useApi<Page<unknown>>(
    listPath("proxies", 1, proxiesWith(alert, selector)),
  );
  if (!data) return <>{error?.message ?? "…"}</>;
  return (
    <>
      {count(data.total)} of its {proxyCount(alert.affected)}
      {data.total < alert.affected && <strong>, so it still notifies</strong>}
    </>
  );
}
