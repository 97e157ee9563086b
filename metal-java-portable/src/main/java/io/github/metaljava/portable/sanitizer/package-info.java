/**
 * Instruments a kernel for the CPU device, to find races, undefined values and indices that wrap. Like LLVM's sanitizers
 * it works on optimised code, so an access or a value that the kernel drops raises no alarm.
 */
package io.github.metaljava.portable.sanitizer;
