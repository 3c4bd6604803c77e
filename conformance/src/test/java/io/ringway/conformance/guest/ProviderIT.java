package io.ringway.conformance.guest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.net.ProtocolFamily;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.AbstractSelector;
import java.nio.channels.spi.SelectorProvider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The agent proposes Ringway, and a program that names its own provider gets that. */
@Tag("slow")
class ProviderIT {
  @TempDir private Path folder;

  public static final class Own extends SelectorProvider {
    /** As an agent, this puts its jar on the class path, and loads a class as an AOT cache does. */
    public static void premain(String arguments) throws ClassNotFoundException {
      Class.forName(Chats.PROVIDER_KEY + "$Holder", false, null);
    }

    public static void main(String[] arguments) {
      System.setProperty(Chats.PROVIDER_KEY, Own.class.getName());
      System.out.println(SelectorProvider.provider().getClass().getName());
    }

    @Override
    public DatagramChannel openDatagramChannel() {
      throw new UnsupportedOperationException();
    }

    @Override
    public DatagramChannel openDatagramChannel(ProtocolFamily family) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Pipe openPipe() {
      throw new UnsupportedOperationException();
    }

    @Override
    public AbstractSelector openSelector() {
      throw new UnsupportedOperationException();
    }

    @Override
    public ServerSocketChannel openServerSocketChannel() {
      throw new UnsupportedOperationException();
    }

    @Override
    public SocketChannel openSocketChannel() {
      throw new UnsupportedOperationException();
    }
  }

  @ParameterizedTest
  @MethodSource(Chats.JDKS)
  void mainCanNameItsOwnInTheProperty(Jdk jdk) throws Exception {
    try (Child child = Chats.withAgent(jdk).start(Own.class)) {
      assertThat(child.finish()).containsExactly(Own.class.getName());
    }
  }

  @ParameterizedTest
  @MethodSource(Chats.JDKS)
  @Tag("smoke")
  void aServiceIsChosenWithOneLine(Jdk jdk) throws Exception {
    try (Child child = withServiceFile(jdk, Own.class.getName()).start(Chat.class)) {
      assertThat(child.ask("provider")).isEqualTo(Own.class.getName());
      assertThat(Chats.lastWords(child)).singleElement().asString().contains(Own.class.getName());
    }
  }

  @ParameterizedTest
  @MethodSource(Chats.JDKS)
  void aChoiceThatIsLoadedButNotMadeIsStillOpen(Jdk jdk) throws Exception {
    try (Child child = withServiceFile(jdk, "").start(Own.class)) {
      assertThat(child.finish()).containsExactly(Own.class.getName());
    }
  }

  @Test
  void socketsAreStillAcceleratedBesideAnotherProvider() throws Exception {
    Jvm jvm = withServiceFile(Jdk.first(), Own.class.getName());
    try (Child child = jvm.start(Chat.class)) {
      Chats.runUntilOnRings(child, "socket", 2);
      assertThat(child.ask("provider")).isEqualTo(Own.class.getName());
    }
  }

  @Test
  void aServiceFileThatNamesNothingLeavesRingwayOn() throws Exception {
    try (Child child = withServiceFile(Jdk.first(), "# none").start(Chat.class)) {
      assertThat(child.ask("provider")).isEqualTo(Jvm.PROVIDER);
      assertThat(Chats.lastWords(child)).isEmpty();
    }
  }

  public static final class PropertiesUser {
    public static void main(String[] arguments) throws IOException {
      var bytes = new ByteArrayOutputStream();
      try (var out = new ObjectOutputStream(bytes)) {
        out.writeObject(System.getProperties());
      }
      System.out.println(bytes.toString(UTF_8).contains("GuardedProperties"));
      Properties copy = new Properties();
      copy.putAll(System.getProperties());
      System.setProperties(copy);
      System.out.println(SelectorProvider.provider().getClass().getName());
    }
  }

  @Test
  void systemPropertiesCanBeSerialisedAndReplaced() throws Exception {
    try (Child child = Chats.withAgent(Jdk.first()).start(PropertiesUser.class)) {
      assertThat(child.finish()).containsExactly("false", Jvm.PROVIDER);
    }
  }

  private Jvm withServiceFile(Jdk jdk, String line) throws IOException {
    var manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", Own.class.getName());
    Path jar = folder.resolve("service.jar");
    try (var out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
      out.putNextEntry(new JarEntry("META-INF/services/" + Chats.PROVIDER_KEY));
      out.write(line.getBytes(UTF_8));
    }
    return Jvm.on(jdk)
        .option("-javaagent:" + jar, "-javaagent:" + Jars.ringway())
        .option("--enable-native-access=ALL-UNNAMED");
  }
}
