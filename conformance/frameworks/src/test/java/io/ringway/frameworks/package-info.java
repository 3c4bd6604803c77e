/**
 * Real frameworks over rings. Each test starts its programs as docs/guides/frameworks.md says,
 * checks every payload, and reads from the stats which way the bytes went.
 */
package io.ringway.frameworks;
