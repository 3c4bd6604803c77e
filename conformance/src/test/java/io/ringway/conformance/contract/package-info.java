/**
 * What programs expect of a selector provider.
 *
 * <p>The {@code *Contract} classes use java.nio alone. {@code ContractIT} runs them in one child
 * JVM for each {@link io.ringway.conformance.harness.Variant}; the run on the JDK's own provider
 * shows that the expectations are true.
 */
package io.ringway.conformance.contract;
