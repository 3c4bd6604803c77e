/** What the devices of a process share: the service thread, the memory budget and the log. */
@NullMarked
package io.ringway.internal.service;

import org.jspecify.annotations.NullMarked;
