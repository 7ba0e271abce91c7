package dev.afterack.samples.scenario;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a static method of the catalogue that tells a {@link Story} of breaking and healing. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Fault {
  /** As {@code afterack demo --fault} takes it. */
  String name();

  String summary();
}
