package dev.afterack.samples.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.afterack.samples.RealParts;
import org.junit.jupiter.api.Test;

class KubeClusterTest {
  @Test
  void aPodRunsThenTerminates() {
    KubeCluster cluster = RealParts.kubernetes();
    TestPod pod =
        cluster.namespace("bed").pod("edge", cluster.address()).label("app", "edge").start();
    assertThat(pod.read().at("/status/podIP").asText()).isEqualTo(cluster.address().host());
    pod.terminate();
    assertThat(pod.read().at("/metadata/deletionTimestamp").isMissingNode()).isFalse();
    pod.delete();
    assertThatThrownBy(pod::read).hasMessageContaining("404");
  }
}
