package io.github.metaljava.benchmarks.gpu;

/**
 * A piece of work at one size.
 *
 * @param work which it is
 * @param size for the report
 * @param amount the floating-point operations of one run, or the bytes that it must read and write
 * @param reference the right result
 * @param ours does it through metal-java
 */
record Workload(Work work, String size, double amount, Reference reference, Contender ours) {}
