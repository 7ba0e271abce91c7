package dev.afterack.samples.kube;

import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Envoy;
import java.net.URI;
import java.nio.file.Path;
import java.util.UUID;

/** One test's part of the {@link KubeCluster}. */
public record Namespace(KubeCluster cluster, String name) {
  /** Describes a pod whose address and admin port are this Envoy's. */
  public TestPod pod(String podName, Envoy envoy) {
    URI admin = URI.create("http://" + envoy.admin().target());
    return pod(podName, new Address(admin.getHost(), admin.getPort()));
  }

  public TestPod pod(String podName, Address admin) {
    return new TestPod(this, podName, admin);
  }

  public void serviceAccount(String account) {
    cluster.create(path("serviceaccounts"), "metadata: {name: %s}".formatted(account));
  }

  /** Gives a service account the rules of a Role, as a YAML list. */
  public void allow(String account, String rules) {
    String rbac = "/apis/rbac.authorization.k8s.io/v1/namespaces/" + name;
    String role = "role-" + UUID.randomUUID();
    cluster.create(rbac + "/roles", "metadata: {name: %s}\nrules: %s".formatted(role, rules));
    cluster.create(
        rbac + "/rolebindings",
        """
        metadata: {name: %1$s}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: %1$s}
        subjects: [{kind: ServiceAccount, name: %2$s, namespace: %3$s}]
        """
            .formatted(role, account, name));
  }

  public String token(String account) {
    return cluster
        .create(path("serviceaccounts/" + account + "/token"), "spec: {}")
        .at("/status/token")
        .asText();
  }

  /** Signs in as one of this namespace's service accounts. */
  public Path kubeconfig(String account) {
    return cluster.kubeconfig(name, "{token: %s}".formatted(token(account)));
  }

  String path(String below) {
    return "/api/v1/namespaces/" + name + "/" + below;
  }
}
