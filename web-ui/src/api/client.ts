import { readToken } from "./token";

const TIMEOUT_SECONDS = 10;

export class ApiError extends Error {
  /** @param status the HTTP status, or null when no answer came */
  constructor(
    readonly status: number | null,
    message: string,
  ) {
    super(message);
  }
}

export function authorization(): Record<string, string> {
  const token = readToken();
  return token === null ? {} : { Authorization: `Bearer ${token}` };
}

/**
 * Gets `api/v1/PATH`, or a path such as `/gates/traffic` as it stands, relative to the page. Every
 * failure is an {@link ApiError}.
 */
export function get<Answer>(path: string): Promise<Answer> {
  return send("GET", path);
}

/** As {@link get}, with any method, and a body sent as JSON. */
export async function send<Answer>(method: string, path: string, json?: object): Promise<Answer> {
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  let response: Response;
  try {
    response = await fetch(path.startsWith("/") ? `.${path}` : `api/v1/${path}`, {
      method,
      headers: { ...authorization(), ...(json && { "Content-Type": "application/json" }) },
      body: json && JSON.stringify(json),
      cache: "no-store",
      signal,
    });
  } catch {
    const cause = signal.aborted ? `No answer within ${TIMEOUT_SECONDS}s` : "The connection failed";
    throw new ApiError(null, cause);
  }
  const body = await response.json().catch(() => null);
  if (!response.ok) {
    const detail = typeof body?.detail === "string" ? body.detail : `HTTP ${response.status}`;
    throw new ApiError(response.status, detail);
  }
  if (body === null) throw new ApiError(response.status, "The answer is not JSON");
  return body;
}
