package io.ringway.conformance.differential;

import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** Takes a property's seed from a system property, where an annotation allows only a constant. */
final class Seeded implements AroundPropertyHook {
  static final String PROPERTY = "conformance.seed";

  @Override
  public PropertyExecutionResult aroundProperty(
      PropertyLifecycleContext context, PropertyExecutor property) {
    context.attributes().setSeed(System.getProperty(PROPERTY));
    return property.execute();
  }
}
