/** Loads the classes of a first connection early, for the agent and the provider alike. */
@NullMarked
package io.ringway.internal.preload;

import org.jspecify.annotations.NullMarked;
