package io.ringway.benchmarks.peers;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Meter;
import io.ringway.benchmarks.workload.Shape;
import io.ringway.benchmarks.workload.Workload;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.file.Path;

/** Blocking unary calls to a service that echoes bytes on its event loop. */
public final class GrpcUnary implements Workload {
  private static final String SERVICE = "Benchmark";
  private static final MethodDescriptor<byte[], byte[]> ECHO =
      MethodDescriptor.newBuilder(new Bytes(), new Bytes())
          .setType(MethodDescriptor.MethodType.UNARY)
          .setFullMethodName(MethodDescriptor.generateFullMethodName(SERVICE, "Echo"))
          .build();

  @Override
  public String serve(Shape shape, Path scratch, Gate gate) throws IOException {
    ServerServiceDefinition service =
        ServerServiceDefinition.builder(SERVICE)
            .addMethod(
                ECHO,
                ServerCalls.asyncUnaryCall(
                    (request, reply) -> {
                      reply.onNext(request);
                      reply.onCompleted();
                    }))
            .build();
    int port =
        NettyServerBuilder.forAddress(loopback(0))
            .directExecutor()
            .addService(service)
            .build()
            .start()
            .getPort();
    return Integer.toString(port);
  }

  @Override
  public Client connect(Shape shape, Path scratch, String port) {
    ManagedChannel channel =
        NettyChannelBuilder.forAddress(loopback(Integer.parseInt(port)))
            .usePlaintext()
            .directExecutor()
            .build();
    byte[] request = new byte[shape.size()];
    return load ->
        Meter.roundTrips(
            load,
            2L * shape.size(),
            () -> ClientCalls.blockingUnaryCall(channel, ECHO, CallOptions.DEFAULT, request));
  }

  private static SocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  private static final class Bytes implements MethodDescriptor.Marshaller<byte[]> {
    @Override
    public InputStream stream(byte[] value) {
      return new ByteArrayInputStream(value);
    }

    @Override
    public byte[] parse(InputStream stream) {
      try {
        return stream.readAllBytes();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
