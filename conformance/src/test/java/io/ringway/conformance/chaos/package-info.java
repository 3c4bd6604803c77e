/** Several JVMs check every byte that they exchange, while everything else happens to them. */
package io.ringway.conformance.chaos;
