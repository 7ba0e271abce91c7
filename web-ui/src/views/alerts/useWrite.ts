import { useContext, useState } from "preact/hooks";
import { type ApiError, send } from "../../api/client";
import { Refetch } from "../../api/useApi";

/** Alerts show a change of silences from their next evaluation. */
const EVALUATION_MILLIS = 1500;

/** Sends a change, reads the page again, and puts a refusal into words. */
export function useWrite() {
  const refetch = useContext(Refetch);
  const [busy, setBusy] = useState(false);
  const [refusal, setRefusal] = useState<string>();
  const write = async (method: string, path: string, body?: object): Promise<boolean> => {
    setBusy(true);
    setRefusal(undefined);
    try {
      await send(method, path, body);
      refetch();
      setTimeout(refetch, EVALUATION_MILLIS);
      return true;
    } catch (error) {
      setRefusal(explain(error as ApiError));
      return false;
    } finally {
      setBusy(false);
    }
  };
  return { write, busy, refusal };
}

function explain({ status, message }: ApiError): string {
  if (status === 401)
    return "Nothing was changed: the server did not accept this tab's token. Sign in again.";
  if (status === 403) {
    return `Nothing was changed. ${message}. Silences need a sign-in with the role silence or admin.`;
  }
  if (status === null || status >= 500)
    return `${message}. Check the list of silences before you try again.`;
  return message;
}
