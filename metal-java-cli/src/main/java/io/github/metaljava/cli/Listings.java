package io.github.metaljava.cli;

import io.github.metaljava.ComputePipeline;
import io.github.metaljava.DataType;
import io.github.metaljava.FunctionConstant;
import io.github.metaljava.KernelParameter;
import io.github.metaljava.KernelSignature;
import io.github.metaljava.MetalException;
import io.github.metaljava.ValidationException;
import io.github.metaljava.internal.archive.Blob;
import io.github.metaljava.internal.archive.PipelineSpec;
import io.github.metaljava.internal.archive.Program;
import io.github.metaljava.internal.archive.Reproducer;
import io.github.metaljava.internal.archive.Step;
import io.github.metaljava.internal.context.RuleId;
import io.github.metaljava.internal.metallib.Metallib;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.portable.extent.Extents;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The texts that describe a kernel, a {@code .metallib} and a reproducer. */
final class Listings {
    /** By their number in a {@code .metallib}. */
    private static final List<String> FUNCTION_TYPES =
            List.of("vertex", "fragment", "kernel", "unqualified", "visible", "extern", "intersection");

    private Listings() {}

    /** Takes the extents by the names of parameters. */
    static String kernel(ComputePipeline pipeline, List<FunctionConstant> constants, Map<String, Extents> extents) {
        KernelSignature signature = pipeline.signature();
        StringBuilder text = new StringBuilder("kernel %s\n".formatted(signature.name()));
        text.append("  up to %s threads in a group, which has %s bytes of threadgroup variables\n"
                .formatted(pipeline.maxThreadsPerGroup(), signature.staticThreadgroupMemoryBytes()));
        constants.forEach(constant -> text.append("  ").append(constant).append('\n'));
        for (KernelParameter parameter : signature.parameters()) {
            boolean sized = parameter.isBuffer() || parameter.isThreadgroupMemory();
            text.append("  ").append(parameter);
            text.append(
                    sized
                            ? ", %s each\n"
                                    .formatted(
                                            Subcommand.counted(parameter.type().byteSize(), "byte"))
                            : "\n");
            if (!innermost(parameter.type()).fields().isEmpty()) {
                text.append("      offset   size\n");
                fields(parameter.type(), 0, "", text);
            }
            Extents inferred = extents.get(parameter.name());
            if (inferred != null) {
                inferred.found()
                        .forEach(each ->
                                text.append("      extent: %s (%s)\n".formatted(each.expression(), each.line())));
                text.append(inferred.found().isEmpty() ? "      no extent: %s\n".formatted(inferred.whyNone()) : "");
            }
        }
        return text.toString();
    }

    private static DataType innermost(DataType type) {
        return type.arrayElement().map(Listings::innermost).orElse(type);
    }

    /** Of an array of structs it shows the first. */
    private static void fields(DataType type, long base, String indent, StringBuilder text) {
        for (DataType.Field field : innermost(type).fields()) {
            long offset = base + field.offset();
            text.append("    %8s %6s  %s%s %s\n"
                    .formatted(offset, field.type().byteSize(), indent, field.type(), field.name()));
            fields(field.type(), offset, indent + "  ", text);
        }
    }

    static String metallib(Metallib file) {
        String system = file.isForMacOs() ? "macOS" : "iOS or another system";
        String release = file.osMajor() > 0 ? " %s.%s".formatted(file.osMajor(), file.osMinor()) : "";
        StringBuilder text = new StringBuilder();
        text.append("Format     %s, %s bytes\n".formatted(file.version(), file.bytes().length));
        text.append("Target     %s%s\n".formatted(system, release));
        text.append("Functions  %s\n".formatted(file.functions().size()));
        for (Metallib.Entry function : file.functions()) {
            String type = function.type() < FUNCTION_TYPES.size()
                    ? FUNCTION_TYPES.get(function.type())
                    : "type " + function.type();
            text.append("  %-12s MSL %s %9s bytes  %s\n"
                    .formatted(type, function.language(), function.code().remaining(), function.name()));
        }
        return printable(text.toString());
    }

    /** Says where a reproducer is from, and what happened there. */
    static String origin(Reproducer reproducer) {
        Reproducer.Origin origin = reproducer.origin();
        String ending = switch (reproducer.ending()) {
            case COMPLETED -> "The work completed there.\n";
            case UNFINISHED -> "The process there ended before the work did.\n";
            case SOURCE_ERROR, COMPILER_FAILURE, FAULT ->
                "It failed there:\n" + reproducer.message().indent(2);
        };
        return printable("Recorded on %s (%s), %s, Java %s. %s"
                .formatted(origin.deviceId(), origin.deviceName(), origin.system(), origin.java(), ending));
    }

    /** Describes a failure of a replay. A rule may be newer than the file, and then hides what was recorded. */
    static String failure(MetalException failure) {
        String text = printable(failure.getMessage()).indent(2);
        if (failure instanceof ValidationException refusal
                && RuleId.byId(refusal.rule().id()).filter(RuleId::canBeSkipped).isPresent()) {
            return text
                    + "The library refused this before it reached the device. To run it anyway, set JAVA_TOOL_OPTIONS=-Dmetal.validation.skip=%s%n"
                            .formatted(refusal.rule().id());
        }
        return text;
    }

    static String contents(Reproducer reproducer) {
        StringBuilder text = new StringBuilder(origin(reproducer));
        for (Program program : reproducer.libraries()) {
            text.append(
                    switch (program) {
                        case Program.Source(String name, CompileRequest request) ->
                            "Source %s: %s, MSL %s\n"
                                    .formatted(
                                            name,
                                            Subcommand.counted(
                                                    request.source().lines().count(), "line"),
                                            request.language());
                        case Program.Binary(String name, Blob bytes) ->
                            "Metallib %s: %s bytes\n".formatted(name, bytes.size());
                    });
        }
        for (PipelineSpec spec : reproducer.pipelines()) {
            List<String> names =
                    spec.constants().stream().map(PipelineSpec.Constant::name).toList();
            text.append(
                    "Kernel %s%s\n".formatted(spec.kernel(), names.isEmpty() ? "" : ", with the constants " + names));
        }
        for (Step step : reproducer.steps()) {
            List<Step.Data> data = Stream.concat(
                            step.buffers().stream().map(Step.Buffer::data),
                            step.textures().stream().map(Step.Texture::data))
                    .toList();
            text.append("Step: %s, %s, %s; %s bytes of input and %s of output\n"
                    .formatted(
                            Subcommand.counted(step.commands().size(), "command"),
                            Subcommand.counted(step.buffers().size(), "buffer"),
                            Subcommand.counted(step.textures().size(), "texture"),
                            data.stream().mapToLong(each -> size(each.input())).sum(),
                            data.stream().mapToLong(each -> size(each.output())).sum()));
        }
        return printable(text.toString());
    }

    private static long size(@Nullable Blob bytes) {
        return bytes == null ? 0 : bytes.size();
    }

    /** Text from somebody else's file must not send control characters to the terminal. */
    static String printable(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\\n\\t]]", "?");
    }
}
