const KEY = "afterack.token";

// Where the browser forbids storage, the token lasts until the page is reloaded.
let unstored: string | null = null;

export function readToken(): string | null {
  try {
    return unstored ?? sessionStorage.getItem(KEY);
  } catch {
    return null;
  }
}

/** Keeps the token for this tab only. */
export function keepToken(token: string): void {
  try {
    sessionStorage.setItem(KEY, token);
  } catch {
    unstored = token;
  }
}

export function forgetToken(): void {
  unstored = null;
  try {
    sessionStorage.removeItem(KEY);
  } catch {
    // Then it was never stored.
  }
}
