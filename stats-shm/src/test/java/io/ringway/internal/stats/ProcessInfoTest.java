package io.ringway.internal.stats;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProcessInfoTest {
  @ParameterizedTest
  @CsvSource({
    "com.example.Main --password x, app.jar, com.example.Main",
    "/opt/my app/server.jar secret, /opt/my app/server.jar, server.jar",
    "shop/com.example.Main a, '', com.example.Main",
    "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher src/Echo.java a, '', Echo.java",
    "'', '', java"
  })
  void processNameLeavesArgumentsOut(String command, String classPath, String name) {
    assertThat(ProcessInfo.mainName(command, classPath)).isEqualTo(name);
  }
}
