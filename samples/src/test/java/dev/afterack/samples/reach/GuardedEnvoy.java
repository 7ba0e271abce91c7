package dev.afterack.samples.reach;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.ResourceType;
import dev.afterack.samples.testbed.TestBed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A real Envoy that serves the shop, with a listener from {@code samples/envoy} on loopback. */
record GuardedEnvoy(Envoy envoy, Address door) {
  static GuardedEnvoy start(TestBed bed, String sample) throws IOException {
    Envoy envoy = bed.envoy("edge");
    Address door = bed.freeAddress();
    AdminAddress admin = AdminAddress.parse(envoy.admin().target());
    String yaml =
        Files.readString(samples().resolve(sample))
            .replace("{socket_address: {address: 0.0.0.0, port_value: 9902}}", door.yaml())
            .replace(
                "{socket_address: {address: 127.0.0.1, port_value: 9901}}",
                new Address(admin.host(), admin.port()).yaml())
            .replace("/etc/envoy/admin-tls", bed.directory().toString());
    assertThat(yaml).doesNotContain("0.0.0.0");
    JsonNode resources = new YAMLMapper().readTree(yaml).path("static_resources");
    envoy
        .bootstrap()
        .addStatic(
            Resource.of(ResourceType.LISTENER, resources.at("/listeners/0").toString()),
            Resource.of(ResourceType.CLUSTER, resources.at("/clusters/0").toString()));
    Story.serveShop(envoy, bed.backend("app"));
    envoy.xds().push();
    return new GuardedEnvoy(envoy.start(), door);
  }

  /** Tests run in the module's directory or in the repository's. */
  private static Path samples() {
    return Files.isDirectory(Path.of("envoy")) ? Path.of("envoy") : Path.of("samples/envoy");
  }
}
