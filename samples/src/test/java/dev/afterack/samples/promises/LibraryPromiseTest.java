package dev.afterack.samples.promises;

import dev.afterack.controlplane.ClientStatus;
import dev.afterack.model.Assessment;
import dev.afterack.server.AfterackServer;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The public signatures that other programs compile against, from the compiled classes. */
class LibraryPromiseTest {
  private static final String MODELS_INSIDES = ".*\\.(engine|check|analysis|rules)";

  @Test
  void publicSignaturesAreKept() throws Exception {
    List<Class<?>> types = new ArrayList<>(publicTypesBeside(ClientStatus.class));
    types.add(AfterackServer.class);
    publicTypesBeside(Assessment.class).stream()
        .filter(type -> type.isRecord() && !type.getPackageName().matches(MODELS_INSIDES))
        .forEach(types::add);
    Released.LIBRARY.assertKeptBy(types.stream().flatMap(LibraryPromiseTest::signatures).toList());
  }

  private static Stream<String> signatures(Class<?> type) {
    List<String> members = new ArrayList<>();
    members.add(type.toGenericString().replace(" " + type.getName(), ""));
    Stream.concat(
            Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
        .map(above -> above.getTypeName())
        .filter(above -> !above.matches("java\\.lang\\.(Object|Record|Enum<.*)"))
        .forEach(above -> members.add("is a " + above));
    Stream.of(type.getDeclaredConstructors())
        .filter(constructor -> isVisible(constructor.getModifiers()))
        .map(Constructor::toGenericString)
        .forEach(members::add);
    Stream.of(type.getDeclaredMethods())
        .filter(method -> isVisible(method.getModifiers()) && !method.isSynthetic())
        .filter(method -> !method.getName().matches("equals|hashCode|toString"))
        .map(Method::toGenericString)
        .forEach(members::add);
    Stream.of(type.getDeclaredFields())
        .filter(field -> isVisible(field.getModifiers()))
        .map(Field::toGenericString)
        .forEach(members::add);
    return members.stream()
        .map(member -> member.replace(type.getName() + ".", ""))
        .map(
            member -> member.replaceAll("\\b(public|synchronized) |java\\.(lang|util|time)\\.", ""))
        .map(member -> (type.getName() + ": " + member).replace("dev.afterack.", ""));
  }

  /** Those in the package of this class and below it. */
  private static List<Class<?>> publicTypesBeside(Class<?> anchor)
      throws IOException, URISyntaxException, ClassNotFoundException {
    Path home = Path.of(anchor.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<Class<?>> types = new ArrayList<>();
    try (FileSystem jar = Files.isDirectory(home) ? null : FileSystems.newFileSystem(home)) {
      Path root = jar == null ? home : jar.getPath("/");
      try (Stream<Path> files =
          Files.walk(root.resolve(anchor.getPackageName().replace('.', '/')))) {
        for (Path file : files.filter(each -> each.toString().endsWith(".class")).toList()) {
          String name = root.relativize(file).toString().replaceAll("[/\\\\]", ".");
          types.add(
              Class.forName(name.replaceFirst("\\.class$", ""), false, anchor.getClassLoader()));
        }
      }
    }
    return types.stream().filter(LibraryPromiseTest::isReachable).toList();
  }

  private static boolean isReachable(@Nullable Class<?> type) {
    return type == null
        || (isVisible(type.getModifiers()) && isReachable(type.getEnclosingClass()));
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }
}
