package io.github.metaljava.apple;

import io.github.metaljava.apple.objc.AutoreleasePool;
import io.github.metaljava.apple.objc.MacOs;
import io.github.metaljava.apple.objc.Owned;
import io.github.metaljava.internal.spi.CompileFailure;

/**
 * What a device's libraries and pipelines are made with.
 *
 * @param device borrowed: the core releases a device after its libraries
 */
record AppleCompiler(Owned device, MacOs macOs, ShaderValidation validation, KernelLogging logging) {
    /**
     * Runs a request to the compiler service in a pool, and once more if the service has failed. On a busy virtual
     * machine it gives up on a slow build, and the second attempt passes.
     */
    static <T> T withRetry(AutoreleasePool.Work<T, CompileFailure> request) throws CompileFailure {
        try {
            return AutoreleasePool.call(request);
        } catch (CompileFailure e) {
            // An interrupt means that the caller has stopped waiting.
            if (e.culprit() != CompileFailure.Culprit.COMPILER
                    || Thread.currentThread().isInterrupted()) {
                throw e;
            }
            return AutoreleasePool.call(request);
        }
    }
}
