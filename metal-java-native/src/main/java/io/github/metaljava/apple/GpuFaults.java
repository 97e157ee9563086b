package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBufferEncoderInfo_errorState;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBufferEncoderInfo_errorState$address;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBufferEncoderInfo_label;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBufferErrorAccessRevoked;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBufferErrorDeviceRemoved;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBufferErrorInternal;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBufferErrorInvalidResource;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBufferErrorMemoryless;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBufferErrorNotPermitted;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBufferErrorOutOfMemory;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBufferErrorPageFault;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBufferErrorStackOverflow;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBufferErrorTimeout;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandEncoderErrorStateAffected;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandEncoderErrorStateFaulted;
import static io.github.metaljava.apple.bindings.Bindings.NSArray_objectAtIndex_$address;
import static io.github.metaljava.apple.bindings.Bindings.NSError_userInfo;

import io.github.metaljava.apple.objc.Foundation;
import io.github.metaljava.apple.objc.NsError;
import io.github.metaljava.internal.command.CommandStream;
import io.github.metaljava.internal.spi.Outcome;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Explains each {@code MTLCommandBufferError} to the user. */
final class GpuFaults {
    private static final String UNEXPLAINED = "The GPU could not finish the work.";

    private static final Map<Long, String> EXPLANATIONS = Map.of(
            MTLCommandBufferErrorInternal(),
            "The GPU's driver stopped the work. It does so when work keeps the display waiting, or after a fault in"
                    + " other work. Try shorter submissions, and check the kernels' indices.",
            MTLCommandBufferErrorTimeout(),
            "The work ran for too long, and macOS stopped it. Look for a loop that never ends, or split the work into"
                    + " shorter submissions.",
            MTLCommandBufferErrorPageFault(),
            "A kernel accessed memory outside its buffers. Check its indices against the grid and the buffers' sizes;"
                    + " -Dmetal.checks=thorough makes Metal name the access.",
            MTLCommandBufferErrorAccessRevoked(),
            "macOS ignores this process's GPU work because earlier work failed or hung. Fix the first failure, and"
                    + " restart the process.",
            MTLCommandBufferErrorNotPermitted(),
            "macOS does not permit this process to use the GPU.",
            MTLCommandBufferErrorOutOfMemory(),
            "The GPU has too little memory for all that the work uses at once. Close buffers that are not needed, or"
                    + " spread the work over several submissions.",
            MTLCommandBufferErrorInvalidResource(),
            "The work refers to a resource that no longer exists.",
            MTLCommandBufferErrorMemoryless(),
            "The work exceeded the GPU's limits on memoryless resources.",
            MTLCommandBufferErrorDeviceRemoved(),
            "The GPU was disconnected before the work ended. Open another device.",
            MTLCommandBufferErrorStackOverflow(),
            "A kernel overflowed its stack. Use less recursion or smaller local arrays.");

    private GpuFaults() {}

    /** Takes the command buffer's error, which may be nil. */
    static Outcome.Failed of(MemorySegment error, CommandStream commands) {
        String reason = explain(NsError.read(error));
        if (Foundation.isNil(error) || commands.size() == 0) {
            return new Outcome.Failed(reason, null);
        }
        EncoderNames names = new EncoderNames(commands);
        Optional<String> faulted = firstLabel(error, MTLCommandEncoderErrorStateFaulted());
        if (faulted.isEmpty()) {
            // That can happen even after a page fault of this work's own.
            String affected = firstLabel(error, MTLCommandEncoderErrorStateAffected())
                    .map(label -> " The first that it calls affected is " + describe(names, label) + ".")
                    .orElse("");
            return new Outcome.Failed(reason + " Metal blames none of its encoders." + affected, null);
        }
        List<String> kernels =
                names.named(faulted.get()).map(EncoderNames.Encoder::kernels).orElse(List.of());
        return new Outcome.Failed(
                reason + " Metal blames " + describe(names, faulted.get()) + ".",
                kernels.size() == 1 ? kernels.getFirst() : null);
    }

    private static String describe(EncoderNames names, String label) {
        return names.named(label).map(Object::toString).orElse("an encoder of Metal Performance Shaders");
    }

    /** The list is found by its shape, because its key is a variable of the framework whose text no header gives. */
    private static Optional<String> firstLabel(MemorySegment error, long state) {
        return Foundation.values(NSError_userInfo(error)).stream()
                .filter(value -> Foundation.responds(value, NSArray_objectAtIndex_$address()))
                .flatMap(array -> Foundation.elements(array).stream())
                .filter(info -> Foundation.responds(info, MTLCommandBufferEncoderInfo_errorState$address())
                        && MTLCommandBufferEncoderInfo_errorState(info) == state)
                .findFirst()
                .map(info -> Foundation.text(MTLCommandBufferEncoderInfo_label(info)));
    }

    /** Adds Metal's own words, which tell apart the many causes that share the internal error's code. */
    static String explain(@Nullable NsError error) {
        if (error == null) {
            return UNEXPLAINED + " Metal gave no reason.";
        }
        String explanation = error.domain().equals("MTLCommandBufferErrorDomain")
                ? EXPLANATIONS.getOrDefault(error.code(), UNEXPLAINED)
                : UNEXPLAINED;
        return explanation + " Metal says: " + error.description() + " (" + error.domain() + ", code " + error.code()
                + ").";
    }
}
