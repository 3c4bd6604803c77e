/** Random sequences of calls must end the same way on rings as on the JDK's provider. */
package io.ringway.conformance.differential;
