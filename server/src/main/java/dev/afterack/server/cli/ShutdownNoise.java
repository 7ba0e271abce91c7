package dev.afterack.server.cli;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.core.filter.Filter;
import ch.qos.logback.core.spi.FilterReply;

/**
 * Drops what Netty logs of a connection that was still opening or closing when its event loop
 * ended. That happens only as a command ends, which cannot wait for a silent peer.
 */
public final class ShutdownNoise extends Filter<ILoggingEvent> {
  @Override
  public FilterReply decide(ILoggingEvent event) {
    IThrowableProxy error = event.getThrowableProxy();
    boolean noise =
        error != null
            && event.getLoggerName().matches("io\\.(netty|vertx)\\..*")
            && "event executor terminated".equals(error.getMessage());
    return noise ? FilterReply.DENY : FilterReply.NEUTRAL;
  }
}
