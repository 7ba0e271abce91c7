import type { Summary } from "../api/types";
import { plural } from "../format";
import { href } from "../route";
import { Ago } from "./Age";
import { Notice } from "./Notices";

/** What is wrong with Afterack itself, and would otherwise pass for a quiet night. */
export function ServiceNotices({ summary: { receiversFailing, config } }: { summary: Summary }) {
  return (
    <>
      {receiversFailing > 0 && (
        <Notice tone="bad">
          <a href={href(["alerts"], { show: "receivers" })}>
            <strong>{plural(receiversFailing, "receiver")} failing.</strong>
          </a>{" "}
          Alerts may not be reaching anyone. They are kept, and sent when it answers.
        </Notice>
      )}
      {config.error && (
        <Notice tone="warn">
          <strong>The config file was not reloaded.</strong> The one read{" "}
          <Ago at={config.loadedAt} /> stays in use.
          <pre class="excerpt">{config.error}</pre>
        </Notice>
      )}
      {config.restartNeeded.length > 0 && (
        <Notice tone="plain">
          Changed in the config file, and waiting for a restart:{" "}
          <code>{config.restartNeeded.join(", ")}</code>
        </Notice>
      )}
    </>
  );
}
