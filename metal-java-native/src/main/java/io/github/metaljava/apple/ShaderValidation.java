package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBuffer_logs;
import static io.github.metaljava.apple.bindings.Bindings.MTLComputePipelineState_shaderValidation;
import static io.github.metaljava.apple.bindings.Bindings.MTLComputePipelineState_shaderValidation_since;
import static io.github.metaljava.apple.bindings.Bindings.MTLFunctionLogTypeValidation;
import static io.github.metaljava.apple.bindings.Bindings.MTLFunctionLog_encoderLabel;
import static io.github.metaljava.apple.bindings.Bindings.MTLFunctionLog_function;
import static io.github.metaljava.apple.bindings.Bindings.MTLFunctionLog_type;
import static io.github.metaljava.apple.bindings.Bindings.MTLFunction_name;
import static io.github.metaljava.apple.bindings.Bindings.MTLShaderValidationDisabled;
import static io.github.metaljava.apple.bindings.Bindings.NSFastEnumeration_countByEnumeratingWithState_objects_count_;
import static io.github.metaljava.apple.bindings.Bindings.NSObject_description;

import io.github.metaljava.apple.bindings.NSFastEnumerationState;
import io.github.metaljava.apple.objc.Foundation;
import io.github.metaljava.apple.objc.MacOs;
import io.github.metaljava.internal.command.CommandStream;
import io.github.metaljava.internal.spi.CompileRequest.Checks;
import io.github.metaljava.internal.spi.Outcome;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Metal's shader validation, in which Apple's compiler checks every access of a kernel. */
final class ShaderValidation {
    static final String NOTE =
            "Metal's shader validation is on, under which a kernel allows fewer threads and needs up to"
                    + " twice its threadgroup memory. If that is the cause, run without -Dmetal.checks=thorough and"
                    + " MTL_SHADER_VALIDATION.";

    private static final String VARIABLE = "MTL_SHADER_VALIDATION";

    private final MacOs macOs;
    private final AtomicBoolean warned = new AtomicBoolean();

    ShaderValidation(MacOs macOs) {
        this.macOs = macOs;
    }

    /** Call it before Metal is asked for a device. */
    static void prepareEnvironment() {
        if (isWanted() && !MetalEnvironment.enablesCapture()) {
            MetalEnvironment.set(VARIABLE, "1");
        }
        if (MetalEnvironment.isOn(VARIABLE)) {
            MetalEnvironment.set(VARIABLE + "_ABORT_ON_FAULT", "0");
            // On a virtual GPU this part objects to every texture that is read. The core makes the same checks.
            MetalEnvironment.setDefault(VARIABLE + "_TEXTURE_USAGE", "0");
        }
    }

    private static boolean isWanted() {
        try {
            return Checks.configured(Checks.NONE) == Checks.THOROUGH;
        } catch (IllegalArgumentException _) {
            // The first compile reports it.
            return false;
        }
    }

    /** The framework with the validating device's class is loaded only with one of Metal's tools. */
    static boolean seemsOn() {
        return MetalEnvironment.isOn(VARIABLE) && !Foundation.isNil(Foundation.classNamed("MTLGPUDebugDevice"));
    }

    /** Returns whether a pipeline is instrumented, and warns once if the user expects that in vain. */
    boolean covers(MemorySegment pipeline) {
        boolean instrumented = seemsOn()
                && (!macOs.has(MTLComputePipelineState_shaderValidation_since())
                        || MTLComputePipelineState_shaderValidation(pipeline) != MTLShaderValidationDisabled());
        if (!instrumented && isWanted() && !warned.getAndSet(true)) {
            String cause = MetalEnvironment.enablesCapture()
                    ? "It does not work with MTL_CAPTURE_ENABLED, so run without that variable."
                    : "It is too late to switch it on once the process has a Metal device, which AWT and JavaFX also"
                            + " make. Start Java with MTL_SHADER_VALIDATION=1 in the environment.";
            System.getLogger("io.github.metaljava")
                    .log(
                            System.Logger.Level.WARNING,
                            "Metal's shader validation is off, although -Dmetal.checks=thorough asks for it. " + cause);
        }
        return instrumented;
    }

    /** Returns what it found in a command buffer that has ended. That has no error, and its results may look right. */
    static Optional<Outcome.Failed> findings(MemorySegment commandBuffer, CommandStream commands) {
        MemorySegment logs = MTLCommandBuffer_logs(commandBuffer);
        List<MemorySegment> entries = Foundation.isNil(logs) ? List.of() : enumerate(logs);
        if (entries.isEmpty()) {
            return Optional.empty();
        }
        EncoderNames encoders = new EncoderNames(commands);
        List<Finding> findings = entries.stream()
                .filter(entry -> MTLFunctionLog_type(entry) == MTLFunctionLogTypeValidation())
                .map(entry -> Finding.read(entry, encoders))
                // The user can do nothing about the kernels of MPS.
                .filter(finding -> !finding.kernels().isEmpty())
                .toList();
        return findings.stream().findFirst().map(first -> first.asFailure(findings.size()));
    }

    /** The container is no array. */
    private static List<MemorySegment> enumerate(MemorySegment container) {
        List<MemorySegment> elements = new ArrayList<>();
        try (Arena arena = Arena.ofConfined()) {
            int room = 16;
            MemorySegment state = NSFastEnumerationState.allocate(arena);
            MemorySegment scratch = arena.allocate(ValueLayout.ADDRESS, room);
            long count;
            while ((count = NSFastEnumeration_countByEnumeratingWithState_objects_count_(
                            container, state, scratch, room))
                    > 0) {
                for (long i = 0; i < count; i++) {
                    elements.add(NSFastEnumerationState.itemsPtr(state).getAtIndex(ValueLayout.ADDRESS, i));
                }
            }
        }
        return elements;
    }

    /** An {@code MTLFunctionLog}, with those of our kernels that it may be about. */
    private record Finding(MemorySegment entry, List<String> kernels) {
        static Finding read(MemorySegment entry, EncoderNames encoders) {
            MemorySegment function = MTLFunctionLog_function(entry);
            String name = Foundation.isNil(function) ? "" : Foundation.text(MTLFunction_name(function));
            return new Finding(
                    entry,
                    encoders.runs(name)
                            ? List.of(name)
                            : encoders.named(Foundation.text(MTLFunctionLog_encoderLabel(entry)))
                                    .map(EncoderNames.Encoder::kernels)
                                    .orElse(List.of()));
        }

        /** The kind of access and its offset are only in the description, whose wording varies. */
        Outcome.Failed asFailure(int total) {
            return new Outcome.Failed(
                    "Metal's shader validation found a fault in %s%s. Metal says: %s"
                            .formatted(
                                    EncoderNames.list(kernels),
                                    total > 1 ? " (the first of " + total + ")" : "",
                                    Foundation.text(NSObject_description(entry)).strip()),
                    kernels.size() == 1 ? kernels.getFirst() : null);
        }
    }
}
