import { useState } from "preact/hooks";
import { ApiError, get } from "../api/client";
import { forgetToken, keepToken } from "../api/token";

export function TokenView({ onEntered }: { onEntered(): void }) {
  const [token, setToken] = useState("");
  const [refusal, setRefusal] = useState<string | null>(null);

  const submit = async (event: Event) => {
    event.preventDefault();
    if (/[^ -~]/.test(token.trim())) {
      setRefusal("A token has only printable ASCII characters.");
      return;
    }
    keepToken(token.trim());
    try {
      await get("summary");
    } catch (error) {
      if (error instanceof ApiError && error.status === 401) {
        forgetToken();
        setRefusal("The server refused that token.");
      }
    }
    onEntered();
  };

  return (
    <form class="card prompt" onSubmit={submit}>
      <h1>This server needs a token</h1>
      <p class="muted">
        Tokens are set under <code>auth</code> in the server's config. The dashboard keeps yours for
        this tab only. With single sign-on, reload the page to sign in again.
      </p>
      <div class="filters">
        <input
          type="password"
          aria-label="Token"
          placeholder="Token"
          autocomplete="off"
          required
          value={token}
          onInput={(event) => setToken(event.currentTarget.value)}
        />
        <button type="submit">Sign in</button>
      </div>
      {refusal && (
        <p class="status bad" role="alert">
          {refusal}
        </p>
      )}
    </form>
  );
}
