package io.ringway.packaging;

import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.os.ControlListener;
import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.os.Linux;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.spi.SelectorProvider;
import java.util.ArrayList;
import java.util.List;

/** Run in a JVM of its own: uses the packaged bindings, and prints what came of it. */
final class BindingsProbe {
  private static final List<FileInputStream> hoard = new ArrayList<>();

  private BindingsProbe() {}

  public static void main(String[] arguments) throws IOException {
    List<String> options = List.of(arguments);
    if (options.contains("own-jnr")) {
      jnr.ffi.Runtime.getSystemRuntime().getLastError();
    }
    if (options.contains("no-descriptors")) {
      JdkInternals.newDefaultProvider().openSocketChannel().close();
      useUpDescriptors();
      attempt(false);
      for (FileInputStream held : hoard) {
        held.close();
      }
    }
    attempt(options.contains("no-room-to-receive"));
  }

  private static void attempt(boolean withoutRoom) {
    try {
      passMemory(Linux.load(), withoutRoom);
    } catch (IOException e) {
      System.out.println(e.getMessage());
    }
  }

  private static void passMemory(Linux linux, boolean withoutRoom) throws IOException {
    SelectorProvider jdk = JdkInternals.newDefaultProvider();
    int event = linux.createEventFd();
    if (JdkInternals.descriptorOf(JdkInternals.wrapDescriptor(jdk, event)) != event) {
      throw new IOException("wrong descriptor");
    }
    String name = "ringway-test/" + linux.randomLong();
    try (ControlListener listener = linux.listen(name);
        ControlSocket client = linux.connect(name);
        ControlSocket server = listener.accept()) {
      int memory = linux.createSealedMemory("probe", 8);
      linux.map(memory, 8).buffer().putInt(0, 42);
      client.send(ByteBuffer.allocate(1), new int[] {memory});
      if (withoutRoom) {
        useUpDescriptors();
      }
      List<Integer> fds = new ArrayList<>();
      int bytes = server.receive(ByteBuffer.allocate(1), fds::add);
      System.out.println(
          fds.isEmpty()
              ? bytes + " byte alone"
              : "read " + linux.map(fds.get(0), 8).buffer().getInt(0));
    }
  }

  private static void useUpDescriptors() {
    try {
      while (hoard.size() < PackagedJarIT.DESCRIPTOR_LIMIT) {
        hoard.add(new FileInputStream("/dev/null"));
      }
    } catch (IOException expected) {
      // None is left.
    }
  }
}
