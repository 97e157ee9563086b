package io.github.metaljava.portable.aot;

import io.github.metaljava.internal.msl.Binding;
import io.github.metaljava.internal.msl.ConstantValue;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.DeviceDescription.GroupSize;
import io.github.metaljava.portable.msl.Parameter;
import io.github.metaljava.portable.ptx.Program;
import io.github.metaljava.portable.ptx.Ptx;
import io.github.metaljava.portable.ptx.Signature;
import io.github.metaljava.portable.ptx.Signature.Passing;
import io.github.metaljava.portable.ptx.Signature.Slot;
import io.github.metaljava.portable.ptx.Variant;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A specialised kernel: how it is called, and the PTX of both its variants. */
record KernelFile(Signature signature, String fast, String general) {
    private static final int LAST_INDEX = Parameter.Resource.TABLE_SIZE - 1;

    static KernelFile of(Program program, String kernel, List<ConstantValue> values) throws CompileFailure {
        Ptx fast = program.build(kernel, values, Variant.FAST);
        return new KernelFile(
                fast.signature(),
                fast.text(),
                program.build(kernel, values, Variant.GENERAL).text());
    }

    Ptx variant(Variant variant) {
        return new Ptx(signature, variant == Variant.FAST ? fast : general);
    }

    byte[] write(String name) {
        FieldWriter out = new FieldWriter(name);
        out.list(signature.bindings(), binding -> {
            out.word(binding.kind()).integer(binding.index()).string(binding.name());
            out.flag(binding.used())
                    .flag(binding.writable())
                    .size(binding.dataSize())
                    .size(binding.alignment());
            TypeFields.write(out, binding.type());
        });
        out.list(
                signature.slots(),
                slot -> out.word(slot.passing()).integer(slot.index()).integer(slot.bytes()));
        out.word(signature.shape()).integer(signature.maxThreads()).integer(signature.threadgroupBytes());
        out.string(fast).string(general);
        signature
                .requiredSize()
                .ifPresent(
                        size -> out.integer(size.width()).integer(size.height()).integer(size.depth()));
        return out.finish();
    }

    static KernelFile read(String name, byte[] file) throws IOException {
        FieldReader in = new FieldReader(name, file);
        List<Binding> bindings = in.list(() -> new Binding(
                in.word(Binding.Kind.class),
                in.integer(0, LAST_INDEX),
                in.string(),
                in.flag(),
                in.flag(),
                in.size(),
                in.size(),
                TypeFields.read(in)));
        List<Slot> slots = in.list(() ->
                new Slot(in.word(Passing.class), in.integer(0, LAST_INDEX), in.integer(0, Signature.MAX_VALUE_BYTES)));
        if (slots.size() > Signature.MAX_SLOTS
                || slots.stream().mapToInt(Slot::bytes).sum() > Signature.MAX_VALUE_BYTES) {
            throw new IOException("its kernel has more parameters than a launch can carry");
        }
        Signature.Shape shape = in.word(Signature.Shape.class);
        int maxThreads = side(in);
        int threadgroupBytes = in.integer(0, Signature.MAX_THREADGROUP_BYTES);
        String fast = in.string();
        String general = in.string();
        Optional<GroupSize> required =
                in.isAtEnd() ? Optional.empty() : Optional.of(new GroupSize(side(in), side(in), side(in)));
        in.finish();
        return new KernelFile(
                new Signature(bindings, slots, shape, maxThreads, threadgroupBytes, required), fast, general);
    }

    private static int side(FieldReader in) throws IOException {
        return in.integer(1, Signature.MAX_THREADS);
    }
}
