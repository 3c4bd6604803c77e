/**
 * The one memfd that two processes share for all the links between them, and where each thing lies
 * in it. docs/internals/link-protocol.md is the specification.
 */
@NullMarked
package io.ringway.internal.device.shm.arena;

import org.jspecify.annotations.NullMarked;
