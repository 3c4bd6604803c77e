package io.ringway.internal.blockhound;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;

/**
 * Lets BlockHound find the {@link Allowances}. A service file in ringway.jar would also be found by
 * a BlockHound inside a fat jar, whose types Ringway's class loader cannot see, and its install
 * would then throw. So the file is added to the class path only where BlockHound is on it.
 */
public final class Registration {
  private static final String SERVICE = "reactor.blockhound.integration.BlockHoundIntegration";

  private Registration() {}

  public static void addIfBlockHoundIsPresent(Instrumentation instrumentation) {
    try {
      Class.forName(SERVICE, false, Registration.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError absent) {
      return;
    }
    try {
      ServiceJar.addTo(instrumentation);
    } catch (IOException | SecurityException | UnsupportedOperationException e) {
      System.err.println("ringway: BlockHound may flag Ringway's brief waits: " + e);
    }
  }

  /** A class of its own, so that other programs do not load what writes a jar. */
  private static final class ServiceJar {
    static void addTo(Instrumentation instrumentation) throws IOException {
      Path file = Files.createTempFile("ringway-blockhound-", ".jar");
      file.toFile().deleteOnExit();
      try (var entries = new JarOutputStream(Files.newOutputStream(file))) {
        entries.putNextEntry(new JarEntry("META-INF/services/" + SERVICE));
        entries.write(Allowances.class.getName().getBytes(UTF_8));
      }
      try (var jar = new JarFile(file.toFile())) {
        instrumentation.appendToSystemClassLoaderSearch(jar);
      }
    }
  }
}
