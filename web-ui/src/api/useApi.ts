import { createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { type ApiError, get } from "./client";

/** Every answer on the page is fetched again when this number changes. */
export const Revision = createContext(0);

export interface Loaded<Answer> {
  /** The last good answer, which outlives a failed refresh. */
  data?: Answer;
  error?: ApiError;
  /** When `data` arrived, in epoch milliseconds. */
  at?: number;
}

/** The latest answer for a path. Never an answer for an earlier path. */
export function useApi<Answer>(path: string): Loaded<Answer> {
  const revision = useContext(Revision);
  const [loaded, setLoaded] = useState<Loaded<Answer> & { path: string }>({ path });
  const inFlight = useRef<{ path: string } | null>(null);

  useEffect(() => {
    // A slow server is left to finish, not asked again.
    if (inFlight.current?.path === path) return;
    const request = { path };
    inFlight.current = request;
    const settle = (result: Loaded<Answer>) => {
      if (inFlight.current !== request) return;
      inFlight.current = null;
      setLoaded((old) => ({ ...(old.path === path ? old : { path }), ...result }));
    };
    get<Answer>(path).then(
      (data) => settle({ data, error: undefined, at: Date.now() }),
      (error: ApiError) => settle(error.status === 404 ? { data: undefined, error } : { error }),
    );
  }, [path, revision]);

  return loaded.path === path ? loaded : {};
}
