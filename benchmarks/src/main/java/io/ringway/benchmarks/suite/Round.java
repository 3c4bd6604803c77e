package io.ringway.benchmarks.suite;

import io.ringway.benchmarks.workload.Result;

/** One measurement of one contender, from inside the client and from outside both processes. */
record Round(Result result, Usage client, Usage server, Route route) {}
