package io.ringway.packaging;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static java.util.Map.entry;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.ringway.RingwaySelectorProvider;
import io.ringway.internal.os.ClassFilesLoader;
import java.nio.channels.Channel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.SelectorProvider;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Which part of the library may know which. {@link LayoutTest} rules out cycles within a part. */
class ArchitectureTest {
  private static final String INTERNAL = "io.ringway.internal.";
  private static final String BINDINGS = INTERNAL + "os.jnr..";
  private static final String SHIM = "agent blockhound preload divert descriptor channel selector";
  private static final String SEEN_BY_SHIM = "boot tcp udp waiting spi jdk stats config";
  private static final String BELOW_DEVICES = "spi waiting service trace ring os jdk stats config";

  /** Each package under {@code internal}, with its subpackages, and all that it may use. */
  private static final Map<String, String> MAY_USE =
      Map.ofEntries(
          entry("config", ""),
          entry("stats", ""),
          entry("jdk", ""),
          entry("wire", ""),
          entry("os", "jdk"),
          entry("ring", "stats"),
          entry("trace", "ring stats config"),
          entry("service", "trace os jdk stats config"),
          entry("waiting", "os jdk"),
          entry("spi", "waiting jdk stats"),
          entry("tcp", BELOW_DEVICES),
          entry("udp", BELOW_DEVICES),
          entry("device.shm", "wire " + BELOW_DEVICES),
          entry("device.ucx", BELOW_DEVICES),
          entry("device.xdp", "wire " + BELOW_DEVICES),
          entry("boot", "tcp udp device " + BELOW_DEVICES),
          entry("doctor", "boot device " + BELOW_DEVICES),
          entry("selector", SEEN_BY_SHIM),
          entry("channel", "selector " + SEEN_BY_SHIM),
          entry("descriptor", "os " + SEEN_BY_SHIM),
          entry("divert", "descriptor channel " + SEEN_BY_SHIM),
          entry("preload", "jdk"),
          entry("blockhound", ""),
          entry("agent", "divert preload blockhound " + SEEN_BY_SHIM));

  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.ringway");

  static Stream<String> parts() {
    return MAY_USE.keySet().stream().sorted();
  }

  /** ArchUnit also fails a rule that matches no class, as this would after a rename. */
  @ParameterizedTest
  @MethodSource("parts")
  void aPartUsesOnlyWhatItMay(String part) {
    noClasses()
        .that(inAnyOf(part))
        .should()
        .dependOnClassesThat(
            resideInAPackage(INTERNAL + ".")
                .and(not(inAnyOf(part + " " + MAY_USE.get(part))))
                .and(not(belongToAnyOf(ClassFilesLoader.class))))
        .check(LIBRARY);
  }

  @Test
  void everyClassIsTheProviderOrBelongsToAPart() {
    classes()
        .that(not(inAnyOf(String.join(" ", MAY_USE.keySet()))))
        .and()
        .areTopLevelClasses()
        .should()
        .be(RingwaySelectorProvider.class)
        .check(LIBRARY);
  }

  @Test
  void onlyTheAgentKnowsTheProvider() {
    noClasses()
        .that(resideInAPackage(INTERNAL + ".").and(not(inAnyOf("agent"))))
        .should()
        .dependOnClassesThat(belongToAnyOf(RingwaySelectorProvider.class))
        .check(LIBRARY);
  }

  @Test
  void onlyTheBindingsTouchJnrAndNobodyNamesThem() {
    noClasses()
        .that()
        .resideOutsideOfPackage(BINDINGS)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("jnr..", "com.kenai..", "org.objectweb..", BINDINGS)
        .check(LIBRARY);
    noMethods().should().haveModifier(JavaModifier.NATIVE).check(LIBRARY);
  }

  @Test
  void runtimeImplementsNoChannelOrSelector() {
    noClasses()
        .that(resideInAPackage(INTERNAL + ".").and(not(inAnyOf(SHIM))))
        .should()
        .beAssignableTo(
            assignableTo(Channel.class)
                .or(assignableTo(Selector.class))
                .or(assignableTo(SelectionKey.class))
                .or(assignableTo(SelectorProvider.class)))
        .check(LIBRARY);
  }

  private static DescribedPredicate<JavaClass> inAnyOf(String parts) {
    return resideInAnyPackage(
        Stream.of(parts.split(" ")).map(part -> INTERNAL + part + "..").toArray(String[]::new));
  }
}
