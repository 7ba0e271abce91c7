package dev.afterack.collector.content;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.ClassPath;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import udpa.annotations.Sensitive;

/** Redaction has no descriptors, so this holds its list of names to Envoy's API. */
class SensitiveFieldsTest {
  private static final Value SECRET = new Value.Text("hunter2");

  @Test
  void everyFieldThatEnvoyMarksSensitiveIsRedacted() throws Exception {
    List<FieldDescriptor> fields = new ArrayList<>();
    for (ClassPath.ClassInfo info :
        ClassPath.from(getClass().getClassLoader())
            .getTopLevelClassesRecursive("io.envoyproxy.envoy")) {
      if (info.getName().matches(".*\\.v3(alpha)?\\.\\w+Proto")
          && info.load().getMethod("getDescriptor").invoke(null) instanceof FileDescriptor file) {
        file.getMessageTypes().forEach(type -> collect(type, fields));
      }
    }
    List<FieldDescriptor> sensitive =
        fields.stream().filter(f -> f.getOptions().getExtension(Sensitive.sensitive)).toList();
    assertThat(sensitive).hasSizeGreaterThan(20);

    for (FieldDescriptor field : sensitive) {
      Value message = Struct.of(Map.of(field.getName(), filled(field)));
      List<Value> places = new ArrayList<>();
      for (FieldDescriptor holder : fields) {
        if (isMessage(holder) && holder.getMessageType().equals(field.getContainingType())) {
          places.add(Struct.of(Map.of(holder.getName(), message)));
        }
      }
      if (places.isEmpty()) {
        places.add(Struct.of(Map.of("typed_config", message)));
      }
      for (Value place : places) {
        assertThat(Redaction.ofResource(place).toString())
            .as(field.getFullName())
            .doesNotContain("hunter2");
      }
    }
  }

  /** A value that only the field's own name can mark as secret. */
  private static Value filled(FieldDescriptor field) {
    return isMessage(field) ? Struct.of(Map.of("anything", SECRET)) : SECRET;
  }

  private static boolean isMessage(FieldDescriptor field) {
    return field.getJavaType() == FieldDescriptor.JavaType.MESSAGE;
  }

  private static void collect(Descriptor type, List<FieldDescriptor> fields) {
    fields.addAll(type.getFields());
    type.getNestedTypes().forEach(nested -> collect(nested, fields));
  }
}
