package dev.afterack.collector.kube;

import com.google.common.net.InetAddresses;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslProvider;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.spi.tls.DefaultSslContextFactory;
import io.vertx.core.spi.tls.SslContextFactory;
import java.util.List;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSessionContext;
import org.jspecify.annotations.Nullable;

/** TLS that asks for one name, and accepts only that name, whichever host is dialled. */
final class NamedPeer extends JdkSSLEngineOptions {
  private final String name;

  NamedPeer(String name) {
    this.name = name;
  }

  @Override
  public JdkSSLEngineOptions copy() {
    return new NamedPeer(name);
  }

  @Override
  public SslContextFactory sslContextFactory() {
    return new DefaultSslContextFactory(SslProvider.JDK, false) {
      @Override
      public SslContextFactory forClient(@Nullable SNIServerName dialled, String identification) {
        return super.forClient(
            InetAddresses.isInetAddress(name) ? null : new SNIHostName(name), identification);
      }

      @Override
      public SslContext create() throws SSLException {
        return new Renaming(super.create());
      }
    };
  }

  /** With SNI alone, the JDK would also accept a certificate for the host that was dialled. */
  private final class Renaming extends SslContext {
    private final SslContext context;

    Renaming(SslContext context) {
      this.context = context;
    }

    @Override
    public SSLEngine newEngine(ByteBufAllocator allocator, String dialled, int port) {
      return context.newEngine(allocator, name, port);
    }

    @Override
    public SSLEngine newEngine(ByteBufAllocator allocator) {
      return context.newEngine(allocator, name, -1);
    }

    @Override
    public boolean isClient() {
      return true;
    }

    @Override
    public List<String> cipherSuites() {
      return context.cipherSuites();
    }

    @Override
    @SuppressWarnings("deprecation") // It is still abstract.
    public io.netty.handler.ssl.ApplicationProtocolNegotiator applicationProtocolNegotiator() {
      return context.applicationProtocolNegotiator();
    }

    @Override
    public SSLSessionContext sessionContext() {
      return context.sessionContext();
    }
  }
}
