import type { Page, Source } from "../api/types";
import { useApi } from "../api/useApi";
import { plural } from "../format";
import { href } from "../route";

const WAYS = [
  ["One Envoy, by its admin address", "--admin 127.0.0.1:9901"],
  ["Many, from a watched file in Prometheus's file-discovery format", "--targets targets.yaml"],
  ["Pods in Kubernetes, by their mesh's or gateway's preset", "--kube istio -n shop"],
  ["A proxyless gRPC application, by its own CSDS", "--admin grpc:127.0.0.1:50052"],
  [
    "A control plane's CSDS, which adds what was intended, ACKed and NACKed",
    "--csds 127.0.0.1:18000",
  ],
  [
    "The same from each istiod replica, which --kube istio finds itself",
    "--istiod 127.0.0.1:15014",
  ],
];

export function NoProxies() {
  const sources = useApi<Page<Source>>("sources?limit=1").data?.total;
  return (
    <section class="card prompt">
      <h1>{sources === 0 ? "No sources yet" : "No proxies yet"}</h1>
      <p class="muted">
        {!!sources && (
          <>
            Afterack has <a href={href(["sources"])}>{plural(sources, "source")}</a>, and has found
            no proxy there.{" "}
          </>
        )}
        To add a source, start the server with one or more of these.
      </p>
      <WaysToAddSources />
    </section>
  );
}

export function WaysToAddSources() {
  return (
    <dl class="ways">
      {WAYS.map(([what, flag]) => (
        <div key={flag}>
          <dt>{what}</dt>
          <dd>
            <pre>afterack serve {flag}</pre>
          </dd>
        </div>
      ))}
    </dl>
  );
}
