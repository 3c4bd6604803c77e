/**
 * The file that a process leaves at exit. A {@link RunRecorder} gathers a {@link RunLog}, {@link
 * Regions} turns its parts into records, and {@link Container} packs those with their checksums.
 * Nothing here is loaded unless the run log is on. docs/internals/run-log-format.md has the format.
 */
@NullMarked
package io.ringway.internal.stats.runlog;

import org.jspecify.annotations.NullMarked;
