/** {@code ringway doctor}, and its checks of the host. Each device adds checks of its own. */
@NullMarked
package io.ringway.internal.doctor;

import org.jspecify.annotations.NullMarked;
