package io.ringway.packaging;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import io.ringway.internal.blockhound.Registration;
import io.ringway.internal.os.JdkInternals;
import io.ringway.internal.os.NativeAccess;
import io.ringway.internal.os.OwnThreads;
import java.nio.channels.Channel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.SelectorProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which module and package of the library may know which. */
class ArchitectureTest {
  private static final String SHIM = "io.ringway";
  private static final String INTERNAL = "io.ringway.internal..";
  private static final String BOOT = "io.ringway.internal.boot..";
  private static final String CONFIG = "io.ringway.internal.config..";
  private static final String STATS = "io.ringway.internal.stats..";
  private static final String TRANSPORT = "io.ringway.internal.transport..";
  private static final String RING = "io.ringway.internal.ring..";
  private static final String DEVICE = "io.ringway.internal.device..";
  private static final String TRACE = "io.ringway.internal.trace..";
  private static final String WIRE = "io.ringway.internal.wire..";
  private static final String OS = "io.ringway.internal.os..";
  private static final String BINDINGS = "io.ringway.internal.os.jnr..";

  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(SHIM);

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
  void ringKnowsNoSystemCallTransportOrDevice() {
    forbid(RING, resideInAnyPackage(OS, TRANSPORT, DEVICE, BOOT));
  }

  @Test
  void wireMakesNoNativeCall() {
    forbid(WIRE, resideInAnyPackage(OS, DEVICE, BOOT));
  }

  @Test
  void traceKnowsNoDeviceAndMakesNoNativeCall() {
    forbid(
        TRACE, resideInAPackage(INTERNAL).and(not(resideInAnyPackage(TRACE, RING, CONFIG, STATS))));
    forbid(RING, resideInAPackage(TRACE));
  }

  @Test
  void shimSeesOnlyTheRuntimesFront() {
    forbid(
        SHIM,
        resideInAPackage(INTERNAL)
            .and(not(resideInAnyPackage(TRANSPORT, BOOT, CONFIG, STATS)))
            .and(
                not(
                    belongToAnyOf(
                        JdkInternals.class,
                        NativeAccess.class,
                        io.ringway.internal.os.AgentHandle.class,
                        io.ringway.internal.os.DetourLoader.class,
                        io.ringway.internal.os.Detours.class,
                        OwnThreads.class,
                        Registration.class))));
  }

  @Test
  void nothingBelowTheShimKnowsIt() {
    forbid(INTERNAL, resideInAPackage(SHIM));
  }

  @Test
  void configStatsAndOsStandAlone() {
    for (String leaf : new String[] {CONFIG, STATS, OS}) {
      forbid(leaf, resideInAPackage(INTERNAL).and(not(resideInAPackage(leaf))));
    }
  }

  @Test
  void runtimeImplementsNoChannelOrSelector() {
    noClasses()
        .that()
        .resideInAPackage(INTERNAL)
        .should()
        .beAssignableTo(
            assignableTo(Channel.class)
                .or(assignableTo(Selector.class))
                .or(assignableTo(SelectionKey.class))
                .or(assignableTo(SelectorProvider.class)))
        .check(LIBRARY);
  }

  @Test
  void providerIsTheOnlyPublicType() {
    check(
        classes()
            .that()
            .resideInAPackage(SHIM)
            .and()
            .areTopLevelClasses()
            .and()
            .arePublic()
            .should()
            .haveSimpleName("RingwaySelectorProvider"));
  }

  /** A rule about a package that has been renamed would hold whatever the code did. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        SHIM, INTERNAL, BOOT, CONFIG, STATS, TRANSPORT, RING, DEVICE, TRACE, WIRE, OS, BINDINGS
      })
  void everyPackageThatARuleNamesExists(String name) {
    assertThat(LIBRARY.that(resideInAPackage(name))).isNotEmpty();
  }

  private static void forbid(String from, DescribedPredicate<? super JavaClass> targets) {
    check(noClasses().that().resideInAPackage(from).should().dependOnClassesThat(targets));
  }

  private static void check(ArchRule rule) {
    rule.check(LIBRARY);
  }
}
