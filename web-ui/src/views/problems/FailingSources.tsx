import type { Page, Source } from "../../api/types";
import { useApi } from "../../api/useApi";
import { Notice } from "../../components/Notices";
import { count, plural } from "../../format";
import { PAGE_SIZE } from "../../paging";
import { href } from "../../route";

const NAMED_SOURCES = 3;

export function FailingSources({ total }: { total: number }) {
  const sources = useApi<Page<Source>>(`sources?limit=${PAGE_SIZE}`).data;
  const named = sources?.items.filter((source) => !source.ok).slice(0, NAMED_SOURCES) ?? [];
  return (
    <Notice tone="warn">
      <a href={href(["sources"])}>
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
