package dev.afterack.server.replicas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import dev.afterack.server.Samples;
import dev.afterack.server.fleet.Watched;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class DeltaTest {
  private DeltaWriter writer = new DeltaWriter(DeltaWriter.MOST_BYTES_KNOWN);
  private final DeltaReader reader = new DeltaReader();
  private int bytesSent;

  @Test
  void aChangeAmongAThousandResourcesCostsWhatItDoesAmongTen() throws IOException {
    assertThat(costOfOneChange(1_000)).isEqualTo(costOfOneChange(10)).isLessThan(1_000);
  }

  @Test
  void whatIsReadEqualsWhatWasWrittenHoweverLittleIsRemembered() throws IOException {
    writer = new DeltaWriter(2_000);
    Random random = new Random(7);
    Watched sent = null;
    Watched read = null;
    for (int round = 0; round < 300; round++) {
      Watched next =
          random.nextInt(9) == 0
              ? Samples.failing("nul \0 and half " + (char) 0xd800)
              : Samples.healthy(
                  "edge",
                  random
                      .ints(random.nextInt(12), 0, 15)
                      .mapToObj(i -> cluster(i, random.nextInt(3)))
                      .toArray(ResourceStatus[]::new));
      read = send(next, sent, read);
      sent = next;
      assertThat(read).isEqualTo(sent);
      assertThat(read.toString()).hasSameSizeAs(sent.toString());
    }
  }

  @Test
  void onlyThisVersionsOwnTypesAreMade() {
    assertThatThrownBy(() -> Shape.withSignature("java.lang.ProcessBuilder []"))
        .hasMessageContaining("(expected: a type of this version)");
    assertThatThrownBy(() -> Shape.withSignature("dev.afterack.model.ResourceKey [name, type]"))
        .hasMessageContaining("[type, name])");
  }

  private int costOfOneChange(int clusters) throws IOException {
    writer = new DeltaWriter(DeltaWriter.MOST_BYTES_KNOWN);
    ResourceStatus[] resources =
        IntStream.range(0, clusters).mapToObj(i -> cluster(i, 0)).toArray(ResourceStatus[]::new);
    Watched first = Samples.healthy("edge", resources);
    Watched before = send(first, null, null);
    resources[3] = cluster(3, 1);
    Watched after = send(Samples.healthy("edge", resources), first, before);

    assertThat(after.assessment().resources()).containsEntry(resources[3].key(), resources[3]);
    assertThat(after.assessment().resources().get(resources[4].key()))
        .isSameAs(before.assessment().resources().get(resources[4].key()));
    return bytesSent;
  }

  private static ResourceStatus cluster(int number, int version) {
    Content content =
        Content.of(
            Struct.of(Map.of("port", new Value.Numeral(version), "key", new Value.Redacted("f"))));
    return new ResourceStatus(
        new ResourceKey(ResourceType.CLUSTER, "c" + number),
        ResourceState.EFFECTIVE,
        true,
        "Active.",
        version == 0 ? null : "v" + version,
        null,
        content,
        null,
        Samples.SINCE,
        List.of(),
        List.of());
  }

  private Watched send(Watched value, @Nullable Watched sentBefore, @Nullable Watched readBefore)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    writer.write(new DataOutputStream(bytes), value, sentBefore);
    bytesSent = bytes.size();
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
    return (Watched) Objects.requireNonNull(reader.read(in, readBefore, ClockGap.NONE));
  }
}
