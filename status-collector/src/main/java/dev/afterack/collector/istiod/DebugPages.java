package dev.afterack.collector.istiod;

import java.io.IOException;

/** The debug pages of one replica. */
interface DebugPages extends AutoCloseable {
  String SYNCZ = "/debug/syncz";
  String CONNECTIONS = "/debug/connections";
  String CONFIG_DUMP = "/debug/config_dump";

  /** Turns a body into what it says. */
  interface Reader<T> {
    T read(byte[] body) throws IOException;
  }

  /** Blocks until the answer is read. */
  <T> T get(String page, String query, Reader<T> reader)
      throws IstiodException, InterruptedException;

  @Override
  void close();
}
