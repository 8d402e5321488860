package dev.mortise.benchmarks.race;

import java.util.List;

/** What is measured on one set of fresh servers: the fills in order, then the workloads in order. */
record Suite(String name, List<String> serverOptions, List<Fill> fills, List<Workload> workloads) {}
