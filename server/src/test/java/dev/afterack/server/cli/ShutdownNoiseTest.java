package dev.afterack.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.core.spi.FilterReply;
import io.netty.util.concurrent.DefaultEventExecutor;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ShutdownNoiseTest {
  private static final String NETTY = "io.netty.util.concurrent.DefaultPromise.rejectedExecution";

  @Test
  void dropsOnlyNettysWordOfAnEndedEventLoop() {
    DefaultEventExecutor loop = new DefaultEventExecutor();
    loop.shutdownGracefully(0, 0, TimeUnit.SECONDS).syncUninterruptibly();
    Throwable ended = catchThrowable(() -> loop.execute(() -> {}));

    assertThat(reply(NETTY, ended)).isEqualTo(FilterReply.DENY);
    assertThat(reply(NETTY, new IOException("reset"))).isEqualTo(FilterReply.NEUTRAL);
    assertThat(reply("dev.afterack.server.Main", ended)).isEqualTo(FilterReply.NEUTRAL);
  }

  private static FilterReply reply(String logger, Throwable error) {
    return new ShutdownNoise()
        .decide(
            new LoggingEvent(
                "", new LoggerContext().getLogger(logger), Level.ERROR, "Failed", error, null));
  }
}
