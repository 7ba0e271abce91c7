package dev.afterack.server;

import dev.afterack.server.cli.AfterackCommand;

/** The entry point of {@code afterack.jar}. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    // Not logback.xml, which would take over the log of a program that embeds the server.
    System.getProperties()
        .putIfAbsent("logback.configurationFile", "dev/afterack/server/logging.xml");
    System.exit(AfterackCommand.run(args));
  }
}
