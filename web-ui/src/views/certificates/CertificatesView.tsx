import { useApi } from "../../api/useApi";
import { ChoiceFilter } from "../../components/Filters";
import { NoProxies } from "../../components/NoProxies";
import { Answer, Empty } from "../../components/Notices";
import { Pager } from "../../components/Pager";
import { type Column, Table } from "../../components/Table";
import { pagePath } from "../../paging";
import { findingId, type Route } from "../../route";
import type { ViewProps } from "../../view";
import { States, Whereabouts } from "../inventory/Cells";
import { Filters, isByProxy, Tallies, type Tally, Unseen } from "../inventory/Frame";
import { Life, Serials, Subject } from "./Cells";
import type { CertificateItem, Certificates } from "./types";
import "./certificates.css";

const FILTERS = ["q", "state", "validity", "kind", "source", "name", "proxy", "selector", "by"];

export function CertificatesView({ route, summary }: ViewProps) {
  const certificates = useApi<Certificates>(pagePath("certificates", route, FILTERS));
  if (summary.proxies === 0) return <NoProxies />;
  const isFiltered = FILTERS.some((name) => name !== "by" && route.query.has(name));
  return (
    <section class="inventory certificates">
      <div class="heading">
        <h1>Certificates</h1>
        <p class="muted">
          What is loaded, against what was delivered. Mismatches first, then by expiry.
        </p>
      </div>
      <Tallies route={route} tallies={tallies(certificates.data)} of={certificates.data?.copies} />
      <Filters route={route} search="Search name, SAN or serial" names={FILTERS}>
        <ChoiceFilter route={route} name="kind" label="Kind" choices={["leaf", "ca"]} />
        <ChoiceFilter
          route={route}
          name="source"
          label="Source"
          choices={["secret", "file", "inline"]}
        />
      </Filters>
      <Answer of={certificates}>
        {(page) => (
          <>
            <Unseen route={route} listing={page} />
            {page.total === 0 ? (
              <Empty>
                {isFiltered
                  ? "No certificate matches these filters."
                  : "No listener or cluster has been seen to use a certificate."}
              </Empty>
            ) : (
              <Table
                label="Certificates"
                columns={columns(route, page.proxies)}
                rows={page.items}
                keyOf={(item) =>
                  JSON.stringify([identity(item), isByProxy(route) && item.worst.proxy])
                }
              />
            )}
            <Pager route={route} page={page} />
          </>
        )}
      </Answer>
    </section>
  );
}

function tallies(page: Certificates | undefined): Tally[] {
  const state = (word: keyof Certificates["states"]): Tally => ({
    filter: "state",
    word,
    copies: page?.states[word],
  });
  const validity = (word: "expired" | "not-yet-valid" | "expiring"): Tally => ({
    filter: "validity",
    word,
    copies: page?.validities[word],
  });
  return [
    state("not-loaded"),
    state("missing"),
    validity("expired"),
    ...(page?.validities["not-yet-valid"] ? [validity("not-yet-valid")] : []),
    validity("expiring"),
    ...(["unknown", "unverified", "pending", "loaded"] as const).map(state),
  ];
}

function identity({ name, source, kind }: CertificateItem) {
  return { name, source, kind };
}

function columns(route: Route, fleet: number): Column<CertificateItem>[] {
  return [
    {
      title: "State",
      cell: (item) => <States route={route} item={item} identity={identity(item)} />,
    },
    { title: "Certificate", size: "main", cell: (item) => <Subject item={item} /> },
    { title: "Serial", size: "wide", cell: (item) => <Serials item={item} route={route} /> },
    { title: "Life left", cell: (item) => <Life item={item} /> },
    {
      title: "On",
      cell: (item) => (
        <Whereabouts
          route={route}
          item={item}
          identity={identity(item)}
          fleet={fleet}
          finding={
            item.worst.state === "not-loaded"
              ? findingId({ code: "secret-not-loaded", resource: item.resource })
              : null
          }
        />
      ),
    },
  ];
}
