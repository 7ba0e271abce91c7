package dev.afterack.controlplane;

import org.jspecify.annotations.Nullable;

/** One resource as a response carried it. Without contents, it is that resource's removal. */
record Delivery(@Nullable Contents contents, String version) {

  boolean carries(@Nullable Contents other) {
    if (contents == null) {
      return other == null;
    }
    return other != null && contents.sameAs(other);
  }
}
