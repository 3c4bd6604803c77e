/**
 * JVMs in network, pid, mount and ipc namespaces of their own, as a container engine would start
 * them. Every bridge, route and firewall rule lies in a namespace that a test has made.
 */
package io.ringway.conformance.containers;
