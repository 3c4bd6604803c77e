package io.ringway.conformance.guest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An application that was the first to open a channel can be undeployed without a trace. */
@Tag("slow")
class ThreadsIT {
  private static final String NO_TRACE = "threads left: [], loader collected: true";

  /** Runs {@link Chat} in a thread group and a class loader of its own, up to "undeploy". */
  public static final class Container {
    private static final InheritableThreadLocal<Object> CURRENT = new InheritableThreadLocal<>();
    private static final int MOST_COLLECTIONS = 50;

    public static void main(String[] arguments) throws Exception {
      ThreadGroup group = new ThreadGroup("application");
      WeakReference<ClassLoader> loader = deploy(group);
      Thread[] left = new Thread[16];
      var names = Arrays.stream(left, 0, group.enumerate(left)).map(Thread::getName).toList();
      for (int i = 0; i < MOST_COLLECTIONS && loader.get() != null; i++) {
        System.gc();
        Thread.sleep(20);
      }
      System.out.println(
          "threads left: " + names + ", loader collected: " + (loader.get() == null));
    }

    @SuppressWarnings("unchecked")
    private static WeakReference<ClassLoader> deploy(ThreadGroup group) throws Exception {
      URL[] classes = {Chat.class.getProtectionDomain().getCodeSource().getLocation()};
      try (var loader = new URLClassLoader(classes, ClassLoader.getPlatformClassLoader())) {
        var chat =
            (Consumer<String>)
                loader.loadClass(Chat.class.getName()).getConstructor().newInstance();
        Thread worker = new Thread(group, () -> serve(chat));
        worker.setContextClassLoader(loader);
        worker.start();
        worker.join();
        return new WeakReference<>(loader);
      }
    }

    private static void serve(Consumer<String> chat) {
      CURRENT.set(chat);
      new BufferedReader(new InputStreamReader(System.in, UTF_8))
          .lines()
          .takeWhile(line -> !line.equals("undeploy"))
          .forEach(chat);
    }
  }

  @ParameterizedTest
  @MethodSource(Chats.JDKS)
  @Tag("smoke")
  void afterEveryKindOfSocketWasOnRings(Jdk jdk) throws Exception {
    Jvm jvm = Chats.withAgent(jdk).set("runlog.dir", "logs");
    try (Child child = jvm.start(Container.class)) {
      Chats.runUntilOnRings(child, "tcp", 2);
      Chats.runUntilOnRings(child, "socket", 4);
      Chats.runUntilOnRings(child, "udp", 5);
      assertThat(child.ask("undeploy")).isEqualTo(NO_TRACE);
    }
  }

  @ParameterizedTest
  @MethodSource(Chats.JDKS)
  void whenTheApplicationMadeTheProvider(Jdk jdk) throws Exception {
    try (Child child = Jvm.on(jdk).ringway().set("log.system", true).start(Container.class)) {
      Chats.runUntilOnRings(child, "udp", 1);
      assertThat(child.ask("undeploy")).isEqualTo(NO_TRACE);
    }
  }

  /** AF_XDP loads the native bindings inside the program's bind, and a failure is remembered. */
  @ParameterizedTest
  @MethodSource(Chats.JDKS)
  void whenItsOwnThreadFailedToLoadTheBindings(Jdk jdk) throws Exception {
    Jvm jvm = Jvm.on(jdk).ringway().set("xdp.interfaces", "absent0");
    try (Child child = jvm.option("-Djava.io.tmpdir=absent").start(Container.class)) {
      Chats.run(child, "wildcard");
      assertThat(child.ask("undeploy")).isEqualTo(NO_TRACE);
      assertThat(child.standardError()).contains("Cannot load the native bindings");
    }
  }
}
