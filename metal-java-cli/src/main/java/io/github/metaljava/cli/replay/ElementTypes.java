package io.github.metaljava.cli.replay;

import io.github.metaljava.KernelParameter;
import io.github.metaljava.KernelSignature;
import io.github.metaljava.internal.archive.Numbering;
import io.github.metaljava.internal.archive.Numbering.Numbered;
import io.github.metaljava.internal.archive.Step;
import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.Command.Range;
import io.github.metaljava.internal.layout.Layout;
import io.github.metaljava.internal.layout.PointerFields;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.spi.TexelFormat;
import io.github.metaljava.internal.tools.Internals;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** What the bytes that a step has written stand for, as far as the commands and the kernels' reflection tell. */
final class ElementTypes {
    private final Internals internals;
    private final Step step;

    /** For each buffer, by start. Where two start together, the later write counts. */
    private final Map<Command.Ref, NavigableMap<Long, Elements>> written = new HashMap<>();

    ElementTypes(Internals internals, Step step) {
        this.internals = internals;
        this.step = step;
    }

    void dispatched(KernelSignature kernel, List<Argument> arguments) {
        for (KernelParameter parameter : kernel.parameters()) {
            Layout type = internals.layoutOf(parameter.type());
            long stride = parameter.type().byteSize();
            String name = "'%s' of kernel '%s'".formatted(parameter.name(), kernel.name());
            for (Argument argument : arguments) {
                if (!parameter.isBuffer() || argument.index() != parameter.index()) {
                    continue;
                }
                if (argument instanceof Argument.Buffer buffer && parameter.isWritable()) {
                    add(buffer.bytes(), type, stride, name);
                } else if (argument instanceof Argument.Value value) {
                    Map<Long, Layout.Pointer> fields = PointerFields.in(type, stride, value.bytes().length);
                    for (Argument.Pointer pointer : value.pointers()) {
                        Layout.Pointer field = fields.get(pointer.at());
                        if (field != null && field.writable()) {
                            add(
                                    pointer.target(),
                                    field.element(),
                                    field.elementBytes(),
                                    "what byte %s of %s points to".formatted(pointer.at(), name));
                        }
                    }
                }
            }
        }
    }

    /** A pointer to bytes says nothing of what they are, so the program's own type for the buffer counts. */
    private void add(Range bytes, Layout type, long stride, String name) {
        add(
                bytes.buffer(),
                stride <= 1
                        ? Elements.of(bytes, scalarOf(bytes.buffer()), name)
                        : new Elements(bytes.offset(), bytes.offset() + bytes.length(), type, stride, false, name));
    }

    private void add(Command.Ref buffer, Elements elements) {
        written.computeIfAbsent(buffer, _ -> new TreeMap<>()).put(elements.start(), elements);
    }

    void multiplied(Command.Matrix result) {
        add(result.bytes().buffer(), Elements.of(result.bytes(), result.scalar(), "the result of a multiplication"));
    }

    void copied(Range source, Range target) {
        long shift = target.offset() - source.offset();
        long end = source.offset() + source.length();
        for (Elements each :
                List.copyOf(runsOf(source.buffer()).headMap(end, false).values())) {
            long skipped = Math.max(0, each.indexOf(source.offset())) * each.stride();
            if (each.end() > source.offset()) {
                add(
                        target.buffer(),
                        new Elements(
                                each.start() + skipped + shift,
                                Math.min(each.end(), end) + shift,
                                each.type(),
                                each.stride(),
                                each.levels(),
                                each.name().startsWith("a copy") ? each.name() : "a copy of " + each.name()));
            }
        }
    }

    void copiedFrom(Command.Ref source, Range target) {
        int texture = Numbering.SAVED.numberOf(source);
        TexelFormat format = step.textures().get(texture).shape().format();
        add(target.buffer(), Elements.texels(target.offset(), target.length(), format, "a copy of texture " + texture));
    }

    /** Returns the run that starts last among those that hold a byte, since a binding reaches to its buffer's end. */
    Elements at(int number, long offset) {
        Command.Ref buffer = new Numbered(number);
        for (Elements each :
                runsOf(buffer).headMap(offset, true).descendingMap().values()) {
            if (offset < each.end()) {
                return each;
            }
        }
        return Elements.of(
                new Range(buffer, 0, step.buffers().get(number).byteSize()), scalarOf(buffer), "buffer " + number);
    }

    private NavigableMap<Long, Elements> runsOf(Command.Ref buffer) {
        return written.getOrDefault(buffer, Collections.emptyNavigableMap());
    }

    private Scalar scalarOf(Command.Ref buffer) {
        return Objects.requireNonNullElse(
                step.buffers().get(Numbering.SAVED.numberOf(buffer)).scalar(), Scalar.UCHAR);
    }
}
