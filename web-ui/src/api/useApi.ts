import { createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { type ApiError, get } from "./client";

/** Every answer on the page is fetched again when this number changes. */
export const Revision = createContext(0);

/** Changes the {@link Revision}. */
export const Refetch = createContext(() => {});

export interface Loaded<Answer> {
  /** The last good answer, which outlives a failed refresh. */
  data?: Answer;
  error?: ApiError;
  /** When `data` arrived, in epoch milliseconds. */
  at?: number;
}

/** The latest answer for a path. Never an answer for an earlier path. Null asks for nothing. */
export function useApi<Answer>(path: string | null): Loaded<Answer> {
  const revision = useContext(Revision);
  const [loaded, setLoaded] = useState<Loaded<Answer> & { path: string | null }>({ path });
  const inFlight = useRef<{ path: string; overtaken: boolean } | null>(null);

  useEffect(
    () => () => {
      inFlight.current = null;
    },
    [path],
  );
  useEffect(() => {
    if (path === null) return;
    // A slow server is left to finish. It is then asked again, as its answer may miss the change.
    if (inFlight.current) {
      inFlight.current.overtaken = true;
      return;
    }
    const ask = () => {
      const request = { path, overtaken: false };
      inFlight.current = request;
      const settle = (result: Loaded<Answer>) => {
        if (inFlight.current !== request) return;
        inFlight.current = null;
        setLoaded((old) => ({ ...(old.path === path ? old : { path }), ...result }));
        if (request.overtaken) ask();
      };
      get<Answer>(path).then(
        (data) => settle({ data, error: undefined, at: Date.now() }),
        (error: ApiError) => settle(error.status === 404 ? { data: undefined, error } : { error }),
      );
    };
    ask();
  }, [path, revision]);

  return loaded.path === path ? loaded : {};
}
