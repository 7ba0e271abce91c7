package dev.afterack.collector.csds;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import io.envoyproxy.envoy.config.cluster.v3.Cluster;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Digests were first made from generated messages, so descriptors must give the same trees. */
class DynamicParsingTest {
  private final Random random = new Random(7);

  @Test
  void givesTheTreeOfTheGeneratedMessage() {
    int dynamic = 0;
    for (int i = 0; i < 200; i++) {
      Any odd =
          Any.newBuilder()
              .setTypeUrl(Cluster.getDescriptor().getFullName())
              .setValue(oddBytes(Cluster.getDescriptor(), 0))
              .build();
      Message generated = ProtoTrees.unpack(odd);

      for (Any any : List.of(odd, Any.pack(generated))) {
        Message parsed = ProtoTrees.unpackDynamic(any);
        assertThat(ProtoTrees.of(parsed)).isEqualTo(ProtoTrees.of(generated));
        dynamic += parsed instanceof DynamicMessage ? 1 : 0;
      }
    }
    assertThat(dynamic).isGreaterThan(50);
  }

  /** With defaults written out, fields and map keys repeated, and unknown fields and constants. */
  private ByteString oddBytes(Descriptor type, int depth) {
    ByteString bytes = ByteString.EMPTY;
    for (int n = 0; n < 12 >> depth && !type.getFields().isEmpty(); n++) {
      FieldDescriptor field = type.getFields().get(random.nextInt(type.getFields().size()));
      UnknownFieldSet.Field.Builder value = UnknownFieldSet.Field.newBuilder();
      switch (field.getType()) {
        case MESSAGE -> value.addLengthDelimited(oddBytes(field.getMessageType(), depth + 1));
        case STRING, BYTES ->
            value.addLengthDelimited(ByteString.copyFromUtf8("a".repeat(random.nextInt(2))));
        case DOUBLE -> value.addFixed64(Double.doubleToLongBits(random.nextInt(3) * -0.5));
        default -> value.addVarint(random.nextInt(4) == 0 ? 99 : random.nextInt(2));
      }
      int number = random.nextInt(20) == 0 ? 999 : field.getNumber();
      bytes =
          bytes.concat(
              UnknownFieldSet.newBuilder().addField(number, value.build()).build().toByteString());
    }
    return bytes;
  }
}
