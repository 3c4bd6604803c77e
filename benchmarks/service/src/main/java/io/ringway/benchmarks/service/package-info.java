/**
 * A shop in three JVMs, written as Spring Boot's users would write it. For each request the shop
 * makes two queries to the database and two HTTP calls to the catalogue.
 */
@NullMarked
package io.ringway.benchmarks.service;

import org.jspecify.annotations.NullMarked;
