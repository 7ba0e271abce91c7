import { type ComponentChildren, createContext } from "preact";
import { useCallback, useContext, useState } from "preact/hooks";
import { duration } from "../format";
import { useTicks } from "../useTicks";

const Now = createContext(0);

/** Keeps every {@link Age} moving, also while refresh is paused or the server is lost. */
export function Clock({ children }: { children: ComponentChildren }) {
  const [now, setNow] = useState(Date.now);
  useTicks(
    useCallback(() => setNow(Date.now()), []),
    1000,
  );
  return <Now.Provider value={now}>{children}</Now.Provider>;
}

/** The time since an instant, such as "12m". */
export function Age({ of }: { of: string | number }) {
  const then = new Date(of);
  return (
    <time dateTime={then.toISOString()} title={then.toString()}>
      {duration(useContext(Now) - then.getTime())}
    </time>
  );
}

/** The time left until an instant. */
export function Until({ at }: { at: string }) {
  return <time dateTime={at}>{duration(Date.parse(at) - useContext(Now))}</time>;
}

export function Ago({ at }: { at: string | number | null | undefined }) {
  return (
    <span class="nowrap">
      {at ? (
        <>
          <Age of={at} /> ago
        </>
      ) : (
        "never"
      )}
    </span>
  );
}
