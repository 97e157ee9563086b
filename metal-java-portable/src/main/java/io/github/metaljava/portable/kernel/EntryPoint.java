package io.github.metaljava.portable.kernel;

import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.IrModule;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.ir.Variable;
import io.github.metaljava.portable.msl.KernelDeclaration;
import io.github.metaljava.portable.msl.Parameter;
import java.util.ArrayList;
import java.util.List;

/** Writes the function into which a kernel is inlined. It takes the resources, and asks for the rest. */
final class EntryPoint {
    static final String NAME = "__metal_entry";

    private EntryPoint() {}

    static Function of(KernelDeclaration kernel, Function body, IrModule module) throws CompileFailure {
        List<Function.Parameter> resources = new ArrayList<>();
        for (int i = 0; i < kernel.parameters().size(); i++) {
            if (kernel.parameters().get(i) instanceof Parameter.Resource) {
                Type type = body.parameters().get(i).value().type();
                resources.add(new Function.Parameter(new Value.Local(type, "resource." + i), ""));
            }
        }
        int nextHandle = resources.size();
        for (int i = 0; i < kernel.handles().size(); i++) {
            resources.add(new Function.Parameter(new Value.Local(Type.I64, "handle." + i), ""));
        }
        Function entry = new Function(NAME, Type.VOID, resources);
        Builder out = new Builder(entry, entry.addBlock());
        out.at(kernel.line());
        List<Value> arguments = new ArrayList<>();
        int next = 0;
        for (Parameter parameter : kernel.parameters()) {
            switch (parameter) {
                case Parameter.Position position -> arguments.add(position(out, position));
                case Parameter.Handle handle -> {
                    if (handle.condition() != null) {
                        markEnabled(out, module, handle.condition(), nextHandle, handle, handle.line());
                    }
                    arguments.add(handles(
                            out,
                            resources.get(nextHandle++).value(),
                            handle.type().count()));
                }
                case Parameter.Resource resource -> {
                    if (resource.condition() != null) {
                        markEnabled(out, module, resource.condition(), next, resource, resource.line());
                    }
                    arguments.add(resources.get(next++).value());
                }
            }
        }
        // A report lists the calls that led to a line, and this one is not the user's.
        out.at(null);
        out.call(Type.VOID, body.name(), arguments.toArray(Value[]::new));
        out.ret();
        return entry;
    }

    private static void markEnabled(
            Builder out, IrModule module, String symbol, int position, Parameter parameter, SourceLine line)
            throws CompileFailure {
        Variable condition = module.variable(symbol).orElseThrow();
        if (!(condition.type() instanceof Type.Primitive type && type.isInteger())) {
            throw KernelClosure.refusal(
                    line, "the constant that enables " + parameter + " must be a bool or an integer");
        }
        Value enabled = out.compare("ne", out.load(type, condition.address()), Value.zero(type));
        out.call(Type.VOID, Intrinsics.ENABLED, Value.i32(position), enabled);
    }

    /** A texture or a sampler is a struct that holds its handle, and those of an array follow each other. */
    private static Value handles(Builder out, Value first, int count) {
        Value structs = out.alloca(new Type.Array(Math.max(1, count), Type.I64), Long.BYTES);
        for (long i = 0; i < count; i++) {
            out.store(out.binary(Opcode.ADD, first, Value.i64(i)), out.offset(structs, i * Long.BYTES));
        }
        return structs;
    }

    private static Value position(Builder out, Parameter.Position position) {
        Type.Primitive scalar = Type.integer(8 * position.type().scalar().byteSize());
        if (position.type().rows() == 1) {
            return component(out, position, 0, scalar);
        }
        // A vector is a struct, which is passed by its address.
        Value vector = out.alloca(new Type.Array(4, scalar), 16);
        for (int axis = 0; axis < position.type().rows(); axis++) {
            out.store(component(out, position, axis, scalar), out.offset(vector, axis * scalar.size()));
        }
        return vector;
    }

    private static Value component(Builder out, Parameter.Position position, int axis, Type scalar) {
        return out.cast(Opcode.TRUNC, out.call(Type.I32, position.attribute().intrinsic(), Value.i32(axis)), scalar);
    }
}
