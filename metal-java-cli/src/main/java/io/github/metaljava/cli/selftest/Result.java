package io.github.metaljava.cli.selftest;

/**
 * How one test ended.
 *
 * @param detail the failure, the reason for skipping it, or what it found; often empty
 * @param printed the end of what the process printed meanwhile
 */
record Result(String test, Outcome outcome, String detail, String printed) {}
