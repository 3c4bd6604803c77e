package io.ringway.benchmarks.suite.pair;

import io.ringway.benchmarks.workload.Result;

/** One measurement of one contender, from inside the client and from outside both processes. */
public record Round(Result result, Usage client, Usage server, Route route) {}
