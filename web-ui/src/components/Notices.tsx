import type { ComponentChildren } from "preact";
import type { ApiError } from "../api/client";
import type { Loaded } from "../api/useApi";
import { Ago } from "./Age";
import type { Tone } from "./Status";

export function Notice({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  return <div class={`notice ${tone}`}>{children}</div>;
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="card empty">{children}</p>;
}

export function ServerLost(props: { error: ApiError; lastAnswerAt?: number; paused: boolean }) {
  return (
    <div class="lost">
      <strong role="alert">Cannot reach the Afterack server.</strong> {props.error.message}.{" "}
      {props.lastAnswerAt && (
        <>
          What you see is from <Ago at={props.lastAnswerAt} /> and may no longer be true.{" "}
        </>
      )}
      {props.paused ? "Resume to try again." : "Trying again."}
    </div>
  );
}

interface AnswerProps<Data> {
  of: Loaded<Data>;
  children(data: Data): ComponentChildren;
}

/** Draws an answer once it is there, and says so when it could not be fetched or refreshed. */
export function Answer<Data>({ of: { data, error, at }, children }: AnswerProps<Data>) {
  return (
    <>
      {error && (
        <div class={data ? "notice bad unrefreshed" : "notice bad"}>
          {data ? (
            <>
              Last refreshed <Ago at={at} />
            </>
          ) : (
            "Could not load this"
          )}
          : {error.message}
        </div>
      )}
      {data ? children(data) : !error && <p class="loading">Loading…</p>}
    </>
  );
}
