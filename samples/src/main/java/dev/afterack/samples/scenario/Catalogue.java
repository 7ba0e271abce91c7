package dev.afterack.samples.scenario;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.reflect.ClassPath;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds every {@link Fault} and {@link LookAlike}, so that a new one needs no registering. */
public final class Catalogue {
  private static final String PACKAGE = "dev.afterack.samples.catalogue";
  private static final Supplier<List<Scenario>> ALL = Suppliers.memoize(Catalogue::discover);

  private Catalogue() {}

  /** By family, then by name. */
  public static List<Scenario> all() {
    return ALL.get();
  }

  public static Optional<Scenario> named(String name) {
    return all().stream().filter(scenario -> scenario.name().equals(name)).findFirst();
  }

  private static List<Scenario> discover() {
    List<Scenario> found = new ArrayList<>();
    URL here = Catalogue.class.getProtectionDomain().getCodeSource().getLocation();
    try (var thisModuleOnly = new URLClassLoader(new URL[] {here}, null)) {
      for (var family : ClassPath.from(thisModuleOnly).getTopLevelClasses(PACKAGE)) {
        for (Method method : Class.forName(family.getName()).getDeclaredMethods()) {
          Fault fault = method.getAnnotation(Fault.class);
          LookAlike lookAlike = method.getAnnotation(LookAlike.class);
          if (fault != null) {
            found.add(scenario(fault.name(), fault.summary(), true, method));
          } else if (lookAlike != null) {
            found.add(scenario(lookAlike.name(), lookAlike.summary(), false, method));
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
    return found.stream()
        .sorted(comparing(Scenario::family).thenComparing(Scenario::name))
        .toList();
  }

  private static Scenario scenario(String name, String summary, boolean isFault, Method method) {
    method.setAccessible(true);
    String family = method.getDeclaringClass().getSimpleName();
    return new Scenario(name, summary, family, isFault, story -> call(method, story));
  }

  private static void call(Method method, Story story) {
    try {
      method.invoke(null, story);
    } catch (InvocationTargetException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e.getCause());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
