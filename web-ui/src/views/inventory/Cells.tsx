import { Fragment } from "preact";
import { Ago } from "../../components/Age";
import { ProxyLink } from "../../components/Names";
import { count, share } from "../../format";
import { resourceHref } from "../../links";
import { type Changes, filtered, type Route } from "../../route";
import { isByProxy } from "./Frame";
import { LoadStatus } from "./LoadStatus";
import { type Holding, type Item, LOAD_STATES } from "./types";

interface Props {
  route: Route;
  item: Item;
  /** The filters that single this row out. */
  identity: Changes;
}

/** Each state that the row has on some proxy, with a link to those proxies. */
export function States({ route, item, identity }: Props) {
  if (isByProxy(route)) return <LoadStatus word={item.worst.state} />;
  return (
    <div class="load-states">
      {LOAD_STATES.filter((state) => item.states[state]).map((state) => (
        <a key={state} href={filtered(route, { ...identity, state, by: "proxy" })}>
          <LoadStatus word={state} />{" "}
          <span class="muted">
            {count(item.states[state] ?? 0)} of {count(item.holderCount)}
          </span>
        </a>
      ))}
    </div>
  );
}

/** The proxy that the row's details are from, and how many the row stands for. */
export function Whereabouts({
  route,
  item,
  identity,
  fleet,
  finding,
}: Props & { fleet: number; finding: string | null }) {
  const several = item.proxyCount > 1;
  return (
    <div class="whereabouts">
      <div class="clipped">
        {several && <span class="muted">e.g. </span>}
        <ProxyLink id={item.worst.proxy} finding={finding} />
      </div>
      <div class="aside">
        polled <Ago at={item.worst.evidenceAt} />
      </div>
      {!isByProxy(route) && (
        <a class="aside" href={filtered(route, { ...identity, by: "proxy" })}>
          {share(item.proxyCount, fleet)}
        </a>
      )}
    </div>
  );
}

export function Users({ of: { users, userCount }, verb }: { of: Holding; verb: string }) {
  return (
    <div class="aside users">
      {verb}{" "}
      {users.map((user, index) => (
        <Fragment key={`${user.type}/${user.name}`}>
          {index > 0 && ", "}
          {user.type === "proxy" ? (
            "the bootstrap"
          ) : (
            <>
              {user.type !== users[index - 1]?.type && `${user.type} `}
              <a href={resourceHref(user)}>
                <code>{user.name}</code>
              </a>
            </>
          )}
        </Fragment>
      ))}
      {userCount > users.length && ` and ${count(userCount - users.length)} more`}
    </div>
  );
}

export function Reason({ of: { state, reason } }: { of: Holding }) {
  return state === "loaded" ? null : <p class="why excerpt">{reason}</p>;
}
