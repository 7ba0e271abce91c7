import type { Counts } from "../api/types";
import { count } from "../format";
import { filtered, type Route } from "../route";
import { Icon, type Word } from "./Status";

interface Props<Choice extends Word> {
  route: Route;
  /** The parameter in the URL. */
  name: string;
  label: string;
  choices: readonly Choice[];
  counts?: Counts<Choice>;
}

/** A filter whose choices are all in view, each with its count. Several can be on. */
export function Facets<Choice extends Word>({
  route,
  name,
  label,
  choices,
  counts,
}: Props<Choice>) {
  const chosen = route.query.get(name)?.split(",").filter(Boolean) ?? [];
  return (
    <nav class="facets" aria-label={`Filter by ${name}`}>
      <span>{label}</span>
      {choices.map((choice) => {
        const on = chosen.includes(choice);
        const toggled = on ? chosen.filter((each) => each !== choice) : [...chosen, choice];
        return (
          <a
            key={choice}
            class={counts?.[choice] ? undefined : "facet-empty"}
            href={filtered(route, { [name]: toggled.join(",") })}
            aria-current={on || undefined}
          >
            <Icon word={choice} />
            {choice} {counts && <b>{count(counts[choice] ?? 0)}</b>}
          </a>
        );
      })}
    </nav>
  );
}
