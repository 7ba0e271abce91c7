package dev.afterack.server.replicas;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The components of one of Afterack's records.
 *
 * @param signature its class and the names of its components, which another version must share
 */
record Shape(String signature, List<Method> accessors, Constructor<?> constructor) {
  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          List<Method> accessors =
              Stream.of(type.getRecordComponents()).map(RecordComponent::getAccessor).toList();
          accessors.forEach(accessor -> accessor.setAccessible(true));
          try {
            Constructor<?> constructor =
                type.getDeclaredConstructor(
                    accessors.stream().map(Method::getReturnType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return new Shape(
                type.getName() + " " + accessors.stream().map(Method::getName).toList(),
                accessors,
                constructor);
          } catch (NoSuchMethodException e) {
            throw new IllegalStateException("every record has a canonical constructor", e);
          }
        }
      };

  static Shape of(Class<?> type) {
    return SHAPES.get(type);
  }

  static Shape withSignature(String signature) {
    Shape shape = of(ownType(signature.substring(0, signature.indexOf(' '))));
    if (!shape.signature.equals(signature)) {
      throw new IllegalArgumentException(signature + " (expected: " + shape.signature + ")");
    }
    return shape;
  }

  /** A stream can name nothing but Afterack's records and enums. */
  static Class<?> ownType(String name) {
    try {
      if (name.startsWith("dev.afterack.")) {
        Class<?> type = Class.forName(name, false, Shape.class.getClassLoader());
        if (type.isRecord() || type.isEnum()) {
          return type;
        }
      }
      throw new ClassNotFoundException(name);
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException(name + " (expected: a type of this version)", e);
    }
  }

  /** Null unless {@code record} has this shape. */
  @Nullable Object component(@Nullable Object record, int index) {
    try {
      return constructor.getDeclaringClass().isInstance(record)
          ? accessors.get(index).invoke(record)
          : null;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(signature, e);
    }
  }

  Object create(@Nullable Object[] components) {
    try {
      return constructor.newInstance(components);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(signature, e);
    }
  }
}
