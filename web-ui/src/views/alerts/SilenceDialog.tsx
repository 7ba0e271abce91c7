import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Notice } from "../../components/Notices";
import { Preview } from "./Preview";
import type { Match } from "./types";
import { useWrite } from "./useWrite";

// Saves typing it again, until the page is reloaded.
let lastAuthor = "";

export function SilenceDialog({ initial, onClose }: { initial: Match; onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const { write, busy, refusal } = useWrite();
  const [form, setForm] = useState({
    code: initial.code.join(","),
    resource: initial.resource,
    selector: initial.selector ?? "",
    severity: initial.severity.join(","),
    reason: initial.code.length > 0 ? "Being looked into" : "",
    duration: "2h",
    createdBy: lastAuthor,
  });
  useLayoutEffect(() => {
    dialog.current?.showModal();
    const first = dialog.current?.querySelector<HTMLInputElement>("[name=reason]");
    first?.focus();
    first?.select();
  }, []);

  const match: Match = {
    severity: words(form.severity),
    code: words(form.code),
    resource: form.resource,
    selector: form.selector.trim() || null,
  };
  const blank = !(match.severity.length || match.code.length || match.resource || match.selector);
  const submit = async (event: Event) => {
    event.preventDefault();
    const { reason, duration, createdBy } = form;
    lastAuthor = createdBy;
    const body = {
      match: { ...match, resource: match.resource || null },
      reason,
      duration: duration.trim(),
      createdBy,
    };
    if (await write("POST", "silences", body)) dialog.current?.close();
  };
  const field = (name: keyof typeof form, label: string, placeholder: string, required = false) => (
    <label class={`silence-${name}`}>
      {label}
      <input
        name={name}
        value={form[name]}
        placeholder={placeholder}
        required={required}
        spellcheck={false}
        autocomplete="off"
        onInput={({ currentTarget: { value } }) => setForm((old) => ({ ...old, [name]: value }))}
      />
    </label>
  );
  return (
    <dialog ref={dialog} class="card silence" aria-labelledby="silence-title" onClose={onClose}>
      <form onSubmit={submit}>
        <h2 id="silence-title">New silence</h2>
        {field("reason", "Reason", "Why, for whoever is on call", true)}
        {field("duration", "Lasts", "30m, 2h, 7d", true)}
        {field("createdBy", "Your name", "optional")}
        {field("resource", "Resource", "any, or such as cluster/shop-*")}
        {field("code", "Codes", "any")}
        {field("severity", "Severities", "any")}
        {field("selector", "Proxy labels", "any, or such as zone=a,track!=canary")}
        <div class="silence-preview" aria-live="polite">
          {blank ? (
            <p>
              Give at least one matcher. The resource <code>*</code> silences everything.
            </p>
          ) : (
            <Preview match={match} />
          )}
        </div>
        <p class="muted">
          A silence only stops notifications. It changes no verdict, and never opens a gate.
        </p>
        {refusal && (
          <Notice tone="bad">
            <span role="alert">{refusal}</span>
          </Notice>
        )}
        <div class="silence-buttons">
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" disabled={busy || blank}>
            Start silence
          </button>
        </div>
      </form>
    </dialog>
  );
}

function words(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}
