import type { Route } from "../route";
import { termsOf, withTerms } from "../selector";

/** The terms of the label selector, each removable, and a box that adds one. */
export function LabelFilter({ route, known = [] }: { route: Route; known?: string[] }) {
  const terms = termsOf(route);
  const add = (event: SubmitEvent) => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    location.assign(withTerms(route, [...terms, String(new FormData(form).get("term")).trim()]));
    form.reset();
  };
  return (
    <>
      <form class="label-filter" onSubmit={add}>
        <input
          name="term"
          aria-label="Add a label filter"
          placeholder="Label, as app=shop"
          title="label=value or label!=value, then Enter"
          pattern="[^=,]+=[^,]*(,[^=,]+=[^,]*)*"
          list="known-labels"
          autocomplete="off"
          spellcheck={false}
          required
        />
        <datalist id="known-labels">
          {known.map((term) => (
            <option key={term} value={term} />
          ))}
        </datalist>
      </form>
      {terms.map((term) => (
        <a
          key={term}
          class="button applied"
          title="Remove this filter"
          href={withTerms(
            route,
            terms.filter((other) => other !== term),
          )}
        >
          <code>{term}</code> ×
        </a>
      ))}
    </>
  );
}
