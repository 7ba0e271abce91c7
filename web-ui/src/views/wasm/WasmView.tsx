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
import { Filters, isByProxy, Tallies, Unseen } from "../inventory/Frame";
import type { Listing } from "../inventory/types";
import { hasFailed, Module, Policy, Subject, Vms } from "./Cells";
import { type PluginItem, POLICIES } from "./types";
import "./wasm.css";

const FILTERS = ["q", "state", "onFailure", "name", "proxy", "selector", "by"];
const STATES = [
  "not-loaded",
  "crashed",
  "outdated",
  "unknown",
  "unverified",
  "fetching",
  "loaded",
] as const;

export function WasmView({ route, summary }: ViewProps) {
  const plugins = useApi<Listing<PluginItem>>(pagePath("wasm", route, FILTERS));
  if (summary.proxies === 0) return <NoProxies />;
  const isFiltered = FILTERS.some((name) => name !== "by" && route.query.has(name));
  return (
    <section class="inventory">
      <div class="heading">
        <h1>Wasm plugins</h1>
        <p class="muted">A plugin counts as loaded only when Envoy's count of VMs proves it.</p>
      </div>
      <Tallies
        route={route}
        tallies={STATES.map((word) => ({
          filter: "state",
          word,
          copies: plugins.data?.states[word],
        }))}
        of={plugins.data?.copies}
      />
      <Filters route={route} search="Search name, URL or sha256" names={FILTERS}>
        <ChoiceFilter route={route} name="onFailure" label="On failure" choices={POLICIES} />
      </Filters>
      <Answer of={plugins}>
        {(page) => (
          <>
            <Unseen route={route} listing={page} />
            {page.total === 0 ? (
              <Empty>
                {isFiltered
                  ? "No plugin matches these filters."
                  : "No proxy has been seen to use a Wasm plugin."}
              </Empty>
            ) : (
              <Table
                label="Wasm plugins"
                columns={columns(route, page.proxies)}
                rows={page.items}
                keyOf={({ name, worst }) => JSON.stringify([name, isByProxy(route) && worst.proxy])}
              />
            )}
            <Pager route={route} page={page} />
          </>
        )}
      </Answer>
    </section>
  );
}

function columns(route: Route, fleet: number): Column<PluginItem>[] {
  return [
    {
      title: "State",
      cell: (item) => <States route={route} item={item} identity={{ name: item.name }} />,
    },
    { title: "Plugin", size: "main", cell: (item) => <Subject item={item} /> },
    { title: "Module", size: "wide", cell: (item) => <Module item={item} /> },
    { title: "On failure", cell: ({ worst }) => <Policy of={worst} /> },
    {
      title: "On",
      cell: (item) => (
        <Whereabouts
          route={route}
          item={item}
          identity={{ name: item.name }}
          fleet={fleet}
          finding={findingOf(item)}
        />
      ),
    },
    { title: "Proxy's VMs", cell: ({ worst }) => <Vms of={worst} /> },
  ];
}

function findingOf({ worst }: PluginItem): string | null {
  const [resource] = worst.users;
  return resource && hasFailed(worst) ? findingId({ code: `wasm-${worst.state}`, resource }) : null;
}
