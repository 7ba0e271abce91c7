import { useEffect, useRef, useState } from "preact/hooks";
import type { Counts } from "../api/types";
import { count } from "../format";
import { filtered, parseRoute, type Route } from "../route";
import { TYPING_PAUSE_MILLIS } from "../useSettled";

interface FilterProps {
  route: Route;
  /** The parameter in the URL. */
  name: string;
  label: string;
}

export function SearchFilter({ route, name, label }: FilterProps) {
  const applied = route.query.get(name) ?? "";
  const [draft, setDraft] = useState<string | null>(null);
  const timer = useRef<number>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  // Once the URL has caught up it is the truth again, so that Back changes the box too.
  useEffect(() => {
    if (draft === applied) setDraft(null);
  }, [draft, applied]);

  const type = (text: string) => {
    setDraft(text);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      const target = filtered(parseRoute(location.hash), { [name]: text });
      // One search is one step back, however many pauses it was typed with.
      if (applied === "") location.assign(target);
      else location.replace(target);
    }, TYPING_PAUSE_MILLIS);
  };
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      spellcheck={false}
      value={draft ?? applied}
      onInput={(event) => type(event.currentTarget.value)}
    />
  );
}

interface ChoiceProps<Choice extends string> extends FilterProps {
  choices: readonly Choice[];
  counts?: Counts<Choice>;
}

export function ChoiceFilter<Choice extends string>({
  route,
  name,
  label,
  choices,
  counts,
}: ChoiceProps<Choice>) {
  return (
    <label>
      {label}
      <select
        value={route.query.get(name) ?? ""}
        onChange={(event) =>
          location.assign(filtered(route, { [name]: event.currentTarget.value }))
        }
      >
        <option value="">any</option>
        {choices.map((choice) => (
          <option key={choice} value={choice}>
            {counts ? `${choice} (${count(counts[choice] ?? 0)})` : choice}
          </option>
        ))}
      </select>
    </label>
  );
}

/** A filter that a link has set, shown so that it can be removed. */
export function AppliedFilter({ route, name, label }: FilterProps) {
  const value = route.query.get(name);
  if (!value) return null;
  return (
    <a class="button applied" href={filtered(route, { [name]: null })} title="Remove this filter">
      {label} <code>{value}</code> ×
    </a>
  );
}

export function ClearFilters({ route, names }: { route: Route; names: readonly string[] }) {
  if (!names.some((name) => route.query.has(name))) return null;
  const cleared = Object.fromEntries(names.map((name) => [name, null]));
  return <a href={filtered(route, cleared)}>Clear filters</a>;
}
