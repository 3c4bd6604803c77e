package io.ringway.distribution;

import com.kenai.jffi.Platform;
import java.util.List;
import jnr.ffi.LibraryLoader;
import org.HdrHistogram.Histogram;
import org.objectweb.asm.ClassWriter;

/** Runs {@link EchoApp}, and uses its own jnr, ASM and HdrHistogram either before or after. */
public final class OldLibrariesApp {
  static final List<Class<?>> LIBRARIES =
      List.of(LibraryLoader.class, Platform.class, ClassWriter.class, Histogram.class);

  public interface LibC {
    int getpid();
  }

  private OldLibrariesApp() {}

  public static void main(String[] arguments) throws Exception {
    boolean librariesFirst = Boolean.getBoolean("libraries.first");
    List<String> jars = librariesFirst ? useLibraries() : null;
    EchoApp.main(arguments);
    (librariesFirst ? jars : useLibraries()).forEach(System.out::println);
  }

  /** Returns where each library came from. */
  private static List<String> useLibraries() {
    var pids = new Histogram(5);
    pids.recordValue(LibraryLoader.create(LibC.class).load("c").getpid());
    if (!pids.valuesAreEquivalent(pids.getMaxValue(), ProcessHandle.current().pid())) {
      throw new IllegalStateException("jnr or HdrHistogram lost the pid");
    }
    return LIBRARIES.stream().map(OldLibrariesApp::origin).toList();
  }

  static String origin(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation().toString();
  }
}
