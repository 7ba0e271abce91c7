package dev.afterack.server.cli;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.Semaphore;

/** The SIGHUPs that this process gets. */
final class Hangups {
  private final Semaphore received = new Semaphore(0);

  /**
   * Returns false where the signal cannot be had: on Windows, with {@code -Xrs} or under nohup. It
   * goes by reflection because javac's warning about {@code sun.misc} cannot be suppressed.
   */
  boolean listen() {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      MethodHandle release =
          MethodHandles.publicLookup().bind(received, "release", MethodType.methodType(void.class));
      Object before =
          signal
              .getMethod("handle", signal, handler)
              .invoke(
                  null,
                  signal.getConstructor(String.class).newInstance("HUP"),
                  MethodHandleProxies.asInterfaceInstance(
                      handler, MethodHandles.dropArguments(release, 0, signal)));
      return !handler.getField("SIG_IGN").get(null).equals(before);
    } catch (ReflectiveOperationException e) {
      return false;
    }
  }

  /** Waits for the next. Those that came in the meantime count as one. */
  void await() throws InterruptedException {
    received.acquire();
    received.drainPermits();
  }
}
