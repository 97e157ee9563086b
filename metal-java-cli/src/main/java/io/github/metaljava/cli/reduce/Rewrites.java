package io.github.metaljava.cli.reduce;

import io.github.metaljava.CompileException;
import io.github.metaljava.MetalException;
import io.github.metaljava.internal.archive.Numbering;
import io.github.metaljava.internal.archive.Numbering.Numbered;
import io.github.metaljava.internal.archive.PipelineSpec;
import io.github.metaljava.internal.archive.Program;
import io.github.metaljava.internal.archive.Reproducer;
import io.github.metaljava.internal.archive.Step;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.spi.CompileRequest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Changed copies of a reproducer. */
final class Rewrites {
    private Rewrites() {}

    private static Reproducer with(
            Reproducer old, List<Program> libraries, List<PipelineSpec> pipelines, List<Step> steps) {
        return new Reproducer(old.origin(), old.ending(), old.message(), libraries, pipelines, steps);
    }

    /** Returns a copy that records a new failure. It has no outputs, since a smaller program would not give them. */
    static Reproducer endingIn(Reproducer old, MetalException failure, Reproducer.Origin origin) {
        Reproducer.Ending ending = failure instanceof CompileException compile
                ? compile.isCompilerFailure() ? Reproducer.Ending.COMPILER_FAILURE : Reproducer.Ending.SOURCE_ERROR
                : Reproducer.Ending.FAULT;
        List<Step> steps = old.steps().stream().map(Rewrites::withoutOutputs).toList();
        return new Reproducer(origin, ending, failure.getMessage(), old.libraries(), old.pipelines(), steps);
    }

    private static Step withoutOutputs(Step step) {
        return new Step(
                step.buffers().stream()
                        .map(old -> new Step.Buffer(
                                old.byteSize(),
                                old.storage(),
                                old.scalar(),
                                new Step.Data(old.data().input(), null)))
                        .toList(),
                step.textures().stream()
                        .map(old -> new Step.Texture(
                                old.shape(), new Step.Data(old.data().input(), null)))
                        .toList(),
                step.commands(),
                step.numbering());
    }

    static Reproducer withSteps(Reproducer old, List<Step> steps) {
        return with(old, old.libraries(), old.pipelines(), steps);
    }

    static Reproducer withCommands(Reproducer old, int step, List<Command> commands) {
        List<Step> steps = new ArrayList<>(old.steps());
        steps.set(step, new Step(steps.get(step).buffers(), steps.get(step).textures(), commands, Numbering.SAVED));
        return withSteps(old, steps);
    }

    static Reproducer withSource(Reproducer old, int library, String source) {
        Program.Source before = (Program.Source) old.libraries().get(library);
        CompileRequest request = before.request();
        Program after = new Program.Source(
                before.name(), new CompileRequest(source, request.language(), request.math(), request.checks()));
        List<Program> libraries = new ArrayList<>(old.libraries());
        libraries.set(library, after);
        List<PipelineSpec> pipelines = old.pipelines().stream()
                .map(spec ->
                        spec.program().equals(before) ? new PipelineSpec(after, spec.kernel(), spec.constants()) : spec)
                .toList();
        return with(old, libraries, pipelines, old.steps());
    }

    /** Returns a copy with only the pipelines that a command uses, and only their libraries. */
    static Reproducer withoutUnusedKernels(Reproducer old) {
        Map<PipelineSpec, Integer> numbers = new LinkedHashMap<>();
        UnaryOperator<Command> renumber = command -> command instanceof Command.Dispatch dispatch
                ? new Command.Dispatch(
                        new Numbered(numbers.computeIfAbsent(
                                old.pipelines().get(Numbering.SAVED.numberOf(dispatch.pipeline())),
                                _ -> numbers.size())),
                        dispatch.launch(),
                        dispatch.group(),
                        dispatch.arguments())
                : command;
        List<Step> steps = old.steps().stream()
                .map(step -> new Step(
                        step.buffers(),
                        step.textures(),
                        step.commands().stream().map(renumber).toList(),
                        Numbering.SAVED))
                .toList();
        List<PipelineSpec> pipelines = List.copyOf(numbers.keySet());
        return with(
                old, pipelines.stream().map(PipelineSpec::program).distinct().toList(), pipelines, steps);
    }
}
