import type { Page, Source } from "../../api/types";
import { useApi } from "../../api/useApi";
import { Notice } from "../../components/Notices";
import { count, plural } from "../../format";
import { href } from "../../route";

const ASKED = 10;
const NAMED = 2;

export function FailingSources({ total }: { total: number }) {
  const sources = useApi<Page<Source>>(`sources?limit=${ASKED}`).data;
  const named = sources?.items.filter((source) => source.error).slice(0, NAMED) ?? [];
  return (
    <Notice tone="warn">
      <a href={href(["sources"], { ok: "false" })}>
        <strong>
          {sources
            ? `${count(total)} of ${plural(sources.total, "source")}`
            : plural(total, "source")}{" "}
          failing
        </strong>
      </a>
      <ul>
        {named.map(({ kind, address, error }) => (
          <li key={`${kind} ${address}`} class="excerpt">
            {kind} <code>{address}</code>: {error}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
