/** Finds segments, and reads them into snapshots. It trusts nothing that a file claims. */
@NullMarked
package io.ringway.internal.stats.parser;

import org.jspecify.annotations.NullMarked;
