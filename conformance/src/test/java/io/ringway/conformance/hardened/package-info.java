/**
 * Ringway in a hardened container, the doctor there, and the example files. No container engine
 * runs: the tests make the namespaces and mounts themselves.
 */
package io.ringway.conformance.hardened;
