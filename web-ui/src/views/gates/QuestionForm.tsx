import { type Field, type Gate, WHOM } from "./gates";
import { WAIT, WAITS } from "./question";
import type { Draft } from "./useDraft";

interface Props {
  gate: Gate;
  draft: Draft;
  /** The server's 400, which begins with the parameter where one is at fault. */
  refusal: string | null;
}

export function QuestionForm({ gate, draft, refusal }: Props) {
  const blamed = [...gate.fields, ...WHOM].find(({ name }) => refusal?.startsWith(`${name}:`));
  const inputs = (fields: Field[]) =>
    fields.map((field) => (
      <Input
        key={field.name}
        field={field}
        draft={draft}
        refusal={field === blamed ? refusal : null}
      />
    ));
  return (
    <form class="card gate-form" aria-label="Question" onSubmit={(event) => event.preventDefault()}>
      {refusal && !blamed && (
        <p class="gate-refusal" role="alert">
          {refusal}
        </p>
      )}
      <fieldset>
        <legend>What</legend>
        {inputs(gate.fields)}
      </fieldset>
      <fieldset>
        <legend>
          Whom <small>Blank means every proxy that it concerns.</small>
        </legend>
        {inputs(WHOM)}
        {gate.name !== "readiness" && (
          <label class="gate-field">
            A caller waits for
            <select
              value={draft.values[WAIT]?.[0] ?? ""}
              onChange={(event) => draft.set(WAIT, [event.currentTarget.value])}
            >
              <option value="">the default (command: 5m, URL: none)</option>
              {WAITS.map((wait) => (
                <option key={wait}>{wait}</option>
              ))}
            </select>
          </label>
        )}
      </fieldset>
    </form>
  );
}

function Input({ field, draft, refusal }: { field: Field; draft: Draft; refusal: string | null }) {
  const { name, label, example, hint, repeats, checked, short } = field;
  const given = draft.values[name] ?? [];
  const id = `gate-${name}`;
  const note = (refusal ?? hint) && (
    <p
      id={`${id}-note`}
      class={refusal ? "gate-refusal" : "muted"}
      role={refusal ? "alert" : undefined}
    >
      {refusal ?? hint}
    </p>
  );
  if (checked) {
    return (
      <div class="gate-field">
        <label class="gate-check">
          <input
            type="checkbox"
            checked={given[0] === checked}
            onChange={(event) => draft.set(name, event.currentTarget.checked ? [checked] : [])}
          />
          {label}
        </label>
        {note}
      </div>
    );
  }
  // One that may be repeated always ends in a blank box.
  const boxes = given.length === 0 || (repeats && given.at(-1)) ? [...given, ""] : given;
  return (
    <div class={short ? "gate-field gate-short" : "gate-field"}>
      <label for={id}>{label}</label>
      {boxes.map((value, index) => (
        <input
          key={`${name} ${index}`}
          id={index === 0 ? id : undefined}
          aria-label={index === 0 ? undefined : `${label} ${index + 1}`}
          aria-invalid={!!refusal}
          aria-describedby={note ? `${id}-note` : undefined}
          placeholder={index === 0 ? example : "another"}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          value={value}
          onInput={(event) => draft.set(name, boxes.with(index, event.currentTarget.value))}
        />
      ))}
      {note}
    </div>
  );
}
