package dev.afterack.samples.testbed;

import com.google.protobuf.StringValue;
import io.grpc.CallOptions;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ClientCalls;
import io.grpc.xds.CsdsService;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A proxyless application, as users write one: {@code xds:///} channels, and CSDS on a port of its
 * own. It calls each target that it reads on standard input, and ends when that does.
 */
final class GrpcAppMain {
  private static final MethodDescriptor<StringValue, StringValue> WHO =
      MethodDescriptor.newBuilder(
              ProtoUtils.marshaller(StringValue.getDefaultInstance()),
              ProtoUtils.marshaller(StringValue.getDefaultInstance()))
          .setFullMethodName("shop.Shop/Who")
          .setType(MethodDescriptor.MethodType.UNARY)
          .build();

  private GrpcAppMain() {}

  public static void main(String[] args) throws IOException {
    // Standard output carries the answers, so no library may log to it.
    PrintStream answers = System.out;
    System.setOut(System.err);
    System.setProperty("logback.configurationFile", "dev/afterack/samples/demo/logback.xml");
    NettyServerBuilder.forAddress(new InetSocketAddress(args[0], Integer.parseInt(args[1])))
        .addService(CsdsService.newInstance())
        .build()
        .start();
    Map<String, ManagedChannel> channels = new HashMap<>();
    new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
        .lines()
        .forEach(
            target -> answers.println(call(channels.computeIfAbsent(target, GrpcAppMain::open))));
    System.exit(0);
  }

  private static ManagedChannel open(String target) {
    return io.grpc.Grpc.newChannelBuilder("xds:///" + target, InsecureChannelCredentials.create())
        .build();
  }

  private static String call(ManagedChannel channel) {
    try {
      CallOptions options = CallOptions.DEFAULT.withDeadlineAfter(5, TimeUnit.SECONDS);
      return "OK from "
          + ClientCalls.blockingUnaryCall(channel, WHO, options, StringValue.getDefaultInstance())
              .getValue();
    } catch (StatusRuntimeException e) {
      return String.valueOf(e.getMessage()).replaceAll("\\s+", " ");
    }
  }
}
