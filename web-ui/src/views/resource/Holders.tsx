import { STATES } from "../../api/types";
import { useApi } from "../../api/useApi";
import { Age } from "../../components/Age";
import { AppliedFilter, ChoiceFilter, ClearFilters, SearchFilter } from "../../components/Filters";
import { ProxyLink } from "../../components/Names";
import { PagedTable } from "../../components/PagedTable";
import { Status } from "../../components/Status";
import { type Column, Table } from "../../components/Table";
import { count, share } from "../../format";
import { type Changes, filtered, href, type Route } from "../../route";
import { showHolders, Version } from "./Stages";
import { type Holder, type Rollout, shortDigest, type Variant } from "./types";

export const HOLDER_FILTERS = ["q", "state", "digest"];

export function Variants({ route, rollout }: { route: Route; rollout: Rollout }) {
  const { variants, variantCount } = rollout;
  if (variantCount < 2) return null;
  const columns: Column<Variant>[] = [
    { title: "Digest", cell: ({ digest }) => <code title={digest}>{shortDigest(digest)}</code> },
    {
      title: "Held by",
      cell: ({ digest, proxyCount }) => (
        <a href={filtered(route, { digest, state: null, q: null })} onClick={showHolders}>
          {share(proxyCount, rollout.proxyCount)}
        </a>
      ),
    },
    {
      title: "State there",
      size: "main",
      cell: ({ states }) => (
        <span class="names">
          {STATES.filter((state) => states[state]).map((state) => (
            <span key={state}>
              <Status word={state} /> {count(states[state] ?? 0)}
            </span>
          ))}
        </span>
      ),
    },
    {
      title: "Compare",
      cell: (variant) =>
        variant === variants[0] ? (
          <span class="muted">the commonest</span>
        ) : (
          <DiffLink route={route} to={{ proxy: variant.proxy, against: "commonest" }} />
        ),
    },
  ];
  return (
    <section>
      <h2>
        Contents
        <small>
          {variants.length < variantCount && `the ${variants.length} commonest of `}
          {count(variantCount)} different ones are live
        </small>
      </h2>
      <Table label="Contents" columns={columns} rows={variants} keyOf={({ digest }) => digest} />
    </section>
  );
}

export function Holders(props: { route: Route; path: string; rollout: Rollout }) {
  const { route, path, rollout } = props;
  const holders = useApi<Rollout>(path);
  const columns: Column<Holder>[] = [
    { title: "Proxy", size: "wide", cell: ({ proxy }) => <ProxyLink id={proxy} /> },
    { title: "Intended", cell: (holder) => <Version of={holder.intendedVersion} /> },
    { title: "Accepted", cell: (holder) => <Version of={holder.version} /> },
    { title: "State", cell: ({ state }) => <Status word={state} /> },
    { title: "Why", size: "main", cell: ({ reason }) => <p class="excerpt">{reason}</p> },
    { title: "For", cell: ({ since }) => <Age of={since} /> },
    {
      title: "Contents",
      cell: ({ digest }) => (digest ? <code>{shortDigest(digest)}</code> : "–"),
    },
    { title: "Compare", cell: ({ proxy }) => <DiffLink route={route} to={{ proxy }} /> },
  ];
  return (
    <section id="holders">
      <h2>Proxies</h2>
      <div class="filters">
        <SearchFilter route={route} name="q" label="Search proxies" />
        <ChoiceFilter
          route={route}
          name="state"
          label="State"
          choices={STATES}
          counts={rollout.states}
        />
        <AppliedFilter route={route} name="digest" label="Contents" />
        <ClearFilters route={route} names={HOLDER_FILTERS} />
      </div>
      <PagedTable
        of={holders}
        route={route}
        label="Holders"
        columns={columns}
        keyOf={({ proxy }) => proxy}
        empty="No proxy matches these filters."
      />
    </section>
  );
}

function DiffLink({ route, to }: { route: Route; to: Changes }) {
  return (
    <a
      href={href(route.path, to, route.query)}
      aria-label={`Diff on ${to.proxy}`}
      onClick={() => document.getElementById("diff")?.scrollIntoView()}
    >
      Diff
    </a>
  );
}
