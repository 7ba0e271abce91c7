package dev.afterack.samples.promises;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.collector.kube.Pod;
import dev.afterack.samples.Docs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class KubernetesPromiseTest {
  /** Helm refuses a value that the chart's schema lacks. */
  @Test
  void chartValuesAndWhatPodsDeclareAreKept() throws IOException {
    Path schema = Docs.ROOT.resolve("charts/afterack/values.schema.json");
    List<String> names = Names.inSchema("values", new ObjectMapper().readTree(schema.toFile()));
    names.add("pod annotation " + Pod.PORT_ANNOTATION);
    names.add("pod annotation " + Pod.GRPC_ANNOTATION);
    names.add("pod readiness gate " + Pod.READINESS_GATE);
    Released.KUBERNETES.assertKeptBy(names);
  }
}
