package io.ringway.frameworks;

import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;

/** Unary calls. gRPC picks its transport itself, and prefers its shaded epoll. */
final class GrpcEcho implements Echo {
  private static final MethodDescriptor<byte[], byte[]> METHOD =
      MethodDescriptor.newBuilder(new Bytes(), new Bytes())
          .setType(MethodDescriptor.MethodType.UNARY)
          .setFullMethodName("Echo/Call")
          .build();

  @Override
  public int serve(InetSocketAddress address) throws IOException {
    ServerCalls.UnaryMethod<byte[], byte[]> echo =
        (request, reply) -> {
          reply.onNext(request);
          reply.onCompleted();
        };
    return NettyServerBuilder.forAddress(address)
        .addService(
            ServerServiceDefinition.builder("Echo")
                .addMethod(METHOD, ServerCalls.asyncUnaryCall(echo))
                .build())
        .build()
        .start()
        .getPort();
  }

  @Override
  public Client connect(InetSocketAddress server) {
    ManagedChannel channel =
        Grpc.newChannelBuilderForAddress(
                server.getHostString(), server.getPort(), InsecureChannelCredentials.create())
            .proxyDetector(target -> null)
            .build();
    return request -> ClientCalls.blockingUnaryCall(channel, METHOD, CallOptions.DEFAULT, request);
  }

  private static final class Bytes implements MethodDescriptor.Marshaller<byte[]> {
    @Override
    public InputStream stream(byte[] message) {
      return new ByteArrayInputStream(message);
    }

    @Override
    public byte[] parse(InputStream message) {
      try {
        return message.readAllBytes();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
