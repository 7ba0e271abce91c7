package dev.afterack.collector.saved;

import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import java.util.Set;

/** A snapshot must have every field of the records, but for those that came after its format. */
final class RequiredFields extends JacksonAnnotationIntrospector {
  private static final long serialVersionUID = 1;
  private static final Set<String> ADDED_LATER =
      Set.of("grpc", "grpcLibrary", "stretch", "clockLead");

  @Override
  public Boolean hasRequiredMarker(AnnotatedMember member) {
    Class<?> owner = member.getDeclaringClass();
    String name =
        member instanceof AnnotatedParameter parameter
                && owner.isRecord()
                && parameter.getIndex() < owner.getRecordComponents().length
            ? owner.getRecordComponents()[parameter.getIndex()].getName()
            : member.getName();
    return !ADDED_LATER.contains(name);
  }
}
