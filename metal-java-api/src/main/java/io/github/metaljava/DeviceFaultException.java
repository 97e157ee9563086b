package io.github.metaljava;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Submitted work failed. The device itself remains usable, except that after a kernel's fault on an NVIDIA GPU the
 * program must be restarted.
 *
 * <p>A {@link Submission} of the work throws it. The bytes that the work was to write are invalid until they are written
 * again: every host read of them throws it too, and later work that reads them fails with it.
 *
 * <p>On an Apple GPU the message names the encoder that Metal blames, and its kernels. With {@linkplain KernelChecks
 * shader validation} it also has Metal's report of a stray access.
 *
 * @metal MTLCommandBuffer error logs
 * @metal NSError domain code localizedDescription userInfo
 * @metal MTLCommandBufferDescriptor setErrorOptions:
 * @metal MTLCommandBufferEncoderInfo label errorState
 * @metal NSFastEnumeration countByEnumeratingWithState:objects:count:
 * @metal MTLFunctionLog type function encoderLabel
 * @metal MTLFunction name
 * @metal NSObject description
 */
public final class DeviceFaultException extends MetalException {
    private static final long serialVersionUID = 1;

    /** The kernel at fault, or null where that is not known. */
    private final @Nullable String kernel;

    DeviceFaultException(String message, @Nullable String kernel, @Nullable Throwable cause) {
        super(message, cause);
        this.kernel = kernel;
    }

    /** {@return the name of the kernel at fault, where that is known} */
    public Optional<String> kernel() {
        return Optional.ofNullable(kernel);
    }
}
