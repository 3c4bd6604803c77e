/** The UCX device, over UCX's TCP transport, in network namespaces that the tests make. */
package io.ringway.conformance.fabric;
