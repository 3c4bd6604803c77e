/** Tells BlockHound, if the program uses it, where Ringway waits briefly on an event loop. */
package io.ringway.internal.blockhound;
