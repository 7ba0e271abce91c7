import { useApi } from "./useApi";

export interface Session {
  via: "open" | "token" | "proxy";
  name: string | null;
  role: "read" | "silence" | "admin";
  maySilence: boolean;
  signOutUrl: string | null;
}

/** True until the server has said otherwise, so that buttons do not come late for most users. */
export function useMaySilence(): boolean {
  return useSession()?.maySilence ?? true;
}

/** Who uses the page, and what they may do. Undefined until the server has said. */
export function useSession(): Session | undefined {
  return useApi<Session>("session").data;
}
