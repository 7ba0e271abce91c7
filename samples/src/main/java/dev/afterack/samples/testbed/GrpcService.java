package dev.afterack.samples.testbed;

import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import io.grpc.HandlerRegistry;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A gRPC server that takes any method, and can refuse, hang or stop. It answers with an empty
 * message, which to Envoy's authorization, rate-limit and telemetry clients means yes.
 */
public final class GrpcService implements AutoCloseable {
  private final Address address;
  private final List<Runnable> held = new ArrayList<>();
  private @Nullable Server server;
  private Message answer = Empty.getDefaultInstance();
  private Status status = Status.OK;
  private boolean hanging;
  private int accepted;

  private GrpcService(Address address) {
    this.address = address;
  }

  /** Starts one that ends with the bed. */
  public static GrpcService in(TestBed bed) {
    GrpcService service = bed.own(new GrpcService(bed.freeAddress()));
    service.start();
    return service;
  }

  public Address address() {
    return address;
  }

  public synchronized void answerWith(Message message) {
    answer = message;
  }

  /** Ends each call with this status at its next message, until {@link #recover}. */
  public synchronized void refuse(Status refusal) {
    status = refusal;
  }

  /** Leaves calls unanswered, until {@link #recover}. */
  public synchronized void hang() {
    hanging = true;
  }

  /** Ends refusing and hanging, and answers the calls that hung. */
  public synchronized void recover() {
    status = Status.OK;
    hanging = false;
    held.forEach(Runnable::run);
    held.clear();
  }

  /** How many messages it has accepted. */
  public synchronized int accepted() {
    return accepted;
  }

  /** How many steps of calls wait for {@link #recover}. */
  public synchronized int waiting() {
    return held.size();
  }

  /** Listens, or listens again on the same port after {@link #stop}. */
  public synchronized void start() {
    try {
      server =
          NettyServerBuilder.forAddress(address.socketAddress())
              .fallbackHandlerRegistry(new AnyMethod())
              .build()
              .start();
    } catch (IOException e) {
      throw new TestBedException("a gRPC service cannot listen on " + address, e);
    }
  }

  public void stop() {
    Server stopping;
    synchronized (this) {
      stopping = server;
      server = null;
    }
    try {
      if (stopping != null) {
        stopping.shutdownNow().awaitTermination(Await.LIMIT.toSeconds(), TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    stop();
  }

  private synchronized void take(Runnable step) {
    if (hanging) {
      held.add(step);
    } else {
      step.run();
    }
  }

  private final class AnyMethod extends HandlerRegistry {
    @Override
    public ServerMethodDefinition<?, ?> lookupMethod(String name, @Nullable String authority) {
      Bytes bytes = new Bytes();
      return ServerMethodDefinition.create(
          MethodDescriptor.newBuilder(bytes, bytes)
              .setFullMethodName(name)
              .setType(MethodDescriptor.MethodType.UNKNOWN)
              .build(),
          (call, headers) -> {
            call.request(Integer.MAX_VALUE);
            // StreamAccessLogs and StreamMetrics get no answers.
            return new Exchange(call, !name.contains("/Stream"));
          });
    }
  }

  private final class Exchange extends ServerCall.Listener<byte[]> {
    private final ServerCall<byte[], byte[]> call;
    private final boolean isAnswered;
    private boolean begun;
    private boolean ended;

    Exchange(ServerCall<byte[], byte[]> call, boolean isAnswered) {
      this.call = call;
      this.isAnswered = isAnswered;
    }

    @Override
    public void onMessage(byte[] message) {
      take(this::reply);
    }

    @Override
    public void onHalfClose() {
      take(this::end);
    }

    private void reply() {
      if (ended || !status.isOk()) {
        end();
        return;
      }
      accepted++;
      if (isAnswered) {
        if (!begun) {
          begun = true;
          call.sendHeaders(new Metadata());
        }
        call.sendMessage(answer.toByteArray());
      }
    }

    private void end() {
      if (!ended) {
        ended = true;
        call.close(status, new Metadata());
      }
    }
  }

  private static final class Bytes implements MethodDescriptor.Marshaller<byte[]> {
    @Override
    public InputStream stream(byte[] message) {
      return new ByteArrayInputStream(message);
    }

    /** What Envoy says does not matter here. */
    @Override
    public byte[] parse(InputStream unread) {
      return new byte[0];
    }
  }
}
