package io.github.metaljava.portable.ptx;

/** One variant of a kernel, as the driver takes it. Both variants have the same slots. */
public record Ptx(Signature signature, String text) {}
