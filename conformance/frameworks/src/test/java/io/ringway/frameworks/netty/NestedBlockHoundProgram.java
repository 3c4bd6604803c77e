package io.ringway.frameworks.netty;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ServiceLoader;

/** Lists BlockHound's integrations as it does from a loader of its own, such as a fat jar's. */
final class NestedBlockHoundProgram {
  private NestedBlockHoundProgram() {}

  public static void main(String[] jar) throws Exception {
    try (var loader = new URLClassLoader(new URL[] {Path.of(jar[0]).toUri().toURL()})) {
      Class<?> service = loader.loadClass("reactor.blockhound.integration.BlockHoundIntegration");
      for (Object integration : ServiceLoader.load(service, loader)) {
        System.out.println(integration.getClass().getName());
      }
    }
  }
}
