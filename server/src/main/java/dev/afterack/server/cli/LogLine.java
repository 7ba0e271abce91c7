package dev.afterack.server.cli;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.core.LayoutBase;
import dev.afterack.server.Terminal;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;

/** Lays an event out as one line, whatever its text holds, with the top of any stack trace. */
public final class LogLine extends LayoutBase<ILoggingEvent> {
  private static final int FRAMES = 4;
  private static final int CAUSES = 4;

  @Override
  public String doLayout(ILoggingEvent event) {
    StringBuilder text = new StringBuilder(String.valueOf(event.getFormattedMessage()));
    IThrowableProxy cause = event.getThrowableProxy();
    for (int depth = 0; cause != null && depth < CAUSES; depth++, cause = cause.getCause()) {
      text.append(": ").append(cause.getClassName()).append(": ").append(cause.getMessage());
      Arrays.stream(cause.getStackTraceElementProxyArray())
          .limit(FRAMES)
          .forEach(frame -> text.append(' ').append(frame));
    }
    return String.format(
        "%s %-5s %s%n",
        event.getInstant().truncatedTo(ChronoUnit.SECONDS),
        event.getLevel(),
        Terminal.escape(text.toString()));
  }
}
