import { useSession } from "../api/session";
import { forgetToken } from "../api/token";

export function SignedIn() {
  const session = useSession();
  if (!session || session.via === "open") return null;
  const { via, name, maySilence, signOutUrl } = session;
  const who = [name, maySilence ? null : "read-only"].filter(Boolean).join(", ");

  const signOut = () => {
    forgetToken();
    // Leaving the page also drops all that it has loaded.
    if (signOutUrl === null) location.reload();
    else location.assign(signOutUrl);
  };

  return (
    <>
      {who && (
        <span class="muted user" title={who}>
          {who}
        </span>
      )}
      {(via === "token" || signOutUrl !== null) && (
        <button type="button" onClick={signOut}>
          Sign out
        </button>
      )}
    </>
  );
}
