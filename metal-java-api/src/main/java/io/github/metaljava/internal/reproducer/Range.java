package io.github.metaljava.internal.reproducer;

/** Bytes of one of a step's buffers. */
public record Range(int buffer, long offset, long length) {}
