package dev.afterack.samples.testbed;

import java.io.IOException;
import java.net.Socket;
import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Hands out ports that stay free until they are used. They lie below the ephemeral range, so no
 * outgoing connection takes one, and on a loopback address of their own where the system has more
 * than one, so no other JVM does.
 */
final class Loopback {
  private static final int FIRST_PORT = 10_000;
  private static final int PORTS = 22_000;
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final AtomicInteger NEXT_PORT = new AtomicInteger(RANDOM.nextInt(PORTS));

  private final String host =
      System.getProperty("os.name").equals("Linux")
          ? "127.%d.%d.%d".formatted(octet(), octet(), octet())
          : "127.0.0.1";

  Address freeAddress() {
    for (int attempt = 0; attempt < 1000; attempt++) {
      var address = new Address(host, FIRST_PORT + NEXT_PORT.getAndIncrement() % PORTS);
      if (isFree(address)) {
        return address;
      }
    }
    throw new TestBedException("found no free port on " + host);
  }

  /** It must not listen: a process that is being started would hold the port for a moment. */
  private static boolean isFree(Address address) {
    try (var socket = new Socket()) {
      socket.setReuseAddress(true);
      socket.bind(address.socketAddress());
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private static int octet() {
    return 2 + RANDOM.nextInt(250);
  }
}
