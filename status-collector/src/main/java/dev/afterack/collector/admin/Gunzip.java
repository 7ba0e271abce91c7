package dev.afterack.collector.admin;

import dev.afterack.collector.wire.MalformedAnswerException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.compression.JdkZlibDecoder;
import io.netty.handler.codec.compression.ZlibWrapper;
import java.util.Arrays;

/**
 * Unpacks gzip in small steps. The HTTP client could unpack it too, but on the event loop, with a
 * thousand times the memory of what it has read, and without noticing that it ends early.
 */
final class Gunzip {
  static final String NAME = "gzip";

  /** So much becomes 256 KiB at most. */
  static final int MAX_INPUT_BYTES = 256;

  interface Sink {
    void accept(byte[] bytes, int offset, int length);
  }

  private final JdkZlibDecoder decoder = new JdkZlibDecoder(ZlibWrapper.GZIP, 0);
  private final EmbeddedChannel channel = new EmbeddedChannel(decoder);
  private final Sink sink;
  private boolean begun;

  Gunzip(Sink sink) {
    this.sink = sink;
    channel.config().setAllocator(new UnpooledByteBufAllocator(false, true));
  }

  void feed(byte[] bytes, int length) {
    begun = true;
    try {
      channel.writeInbound(Unpooled.wrappedBuffer(Arrays.copyOf(bytes, length)));
    } catch (DecoderException e) {
      throw new MalformedAnswerException("it is not valid gzip");
    }
    for (ByteBuf out = channel.readInbound(); out != null; out = channel.readInbound()) {
      sink.accept(out.array(), out.arrayOffset() + out.readerIndex(), out.readableBytes());
    }
  }

  void finish() {
    if (begun && !decoder.isClosed()) {
      throw new MalformedAnswerException("its gzip is cut short");
    }
    channel.finishAndReleaseAll();
  }
}
