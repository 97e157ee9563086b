package io.github.metaljava.portable.msl;

import io.github.metaljava.internal.msl.Binding;
import io.github.metaljava.internal.msl.ReflectedType;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.IrModule;
import io.github.metaljava.portable.ir.Metadata.Node;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.ir.Variable;
import io.github.metaljava.portable.msl.Parameter.Resource;
import io.github.metaljava.portable.msl.rewrite.GeneratedNames;
import io.github.metaljava.portable.msl.syntax.Attributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the parameters of one kernel, and refuses those that Metal refuses. */
final class ParameterReader {
    private static final int AUTOMATIC = -1;
    private static final Set<String> INDIRECT = Set.of("DW_TAG_pointer_type", "DW_TAG_reference_type");

    private final IrModule module;
    private final List<String> errors;
    private final List<String> lacks = new ArrayList<>();

    /** The positions that no function constant can disable. */
    private final List<Parameter.Position> positions = new ArrayList<>();

    private int computed;

    /** One parameter, before it is understood. */
    private record Declared(String name, SourceLine line, Node variable, Type type, List<Annotation> annotations) {}

    ParameterReader(IrModule module, List<String> errors) {
        this.module = module;
        this.errors = errors;
    }

    List<Parameter> read(Function kernel, Node debugInfo, SourceLine kernelLine, List<Parameter> atProgramScope) {
        Map<Value, List<Annotation>> annotations = annotations(module, kernel);
        List<Node> variables = variables(debugInfo);
        List<Parameter> parameters = new ArrayList<>();
        for (int i = 0; i < variables.size(); i++) {
            Node variable = variables.get(i);
            Value value = kernel.parameters().get(i).value();
            readOne(new Declared(
                            DataType.nameOf(variable),
                            variable.line().orElse(kernelLine),
                            variable,
                            value.type(),
                            annotations.getOrDefault(value, List.of())))
                    .ifPresent(parameters::add);
        }
        PositionTypes.problem(positions).map(kernelLine::error).ifPresent(errors::add);
        parameters.addAll(atProgramScope);
        assignAutomaticIndices(parameters);
        HandleIndices.assignAutomatic(parameters, errors);
        return List.copyOf(parameters);
    }

    /** Returns the parameters of a function in their order. */
    static List<Node> variables(Node function) {
        return function.nodes("retainedNodes").stream()
                .filter(node -> node.number("arg") > 0)
                .sorted(Comparator.comparingLong(node -> node.number("arg")))
                .toList();
    }

    /** Reads a variable at program scope that has the attribute of a parameter. */
    Optional<Parameter> read(Variable variable, Node debugInfo, List<Annotation> annotations) {
        return readOne(new Declared(
                DataType.nameOf(debugInfo), annotations.getFirst().line(), debugInfo, variable.type(), annotations));
    }

    /** Returns the diagnostics for what is right in MSL, but keeps this device from building the kernel. */
    List<String> lacks() {
        return lacks;
    }

    /** Clang annotates the stack slot to which it copies a parameter, or the parameter itself if it is a struct. */
    static Map<Value, List<Annotation>> annotations(IrModule module, Function kernel) {
        Map<Value, Value> copied = new HashMap<>();
        Map<Value, List<Annotation>> annotations = new HashMap<>();
        for (Instruction instruction : kernel.blocks().getFirst().instructions()) {
            if (instruction.opcode() == Opcode.STORE) {
                copied.putIfAbsent(instruction.operand(1), instruction.operand(0));
            } else if (instruction.callee().startsWith("llvm.var.annotation")) {
                Annotation annotation =
                        Annotation.of(module, instruction.operands().subList(1, 6));
                annotations
                        .computeIfAbsent(
                                copied.getOrDefault(annotation.target(), annotation.target()), _ -> new ArrayList<>())
                        .add(annotation);
            }
        }
        return annotations;
    }

    private Optional<Parameter> readOne(Declared declared) {
        List<String> sources = declared.annotations().stream()
                .map(Annotation::name)
                .filter(Attributes::isInput)
                .distinct()
                .toList();
        if (sources.size() > 1) {
            return refuse(declared, "cannot have both [[" + sources.get(0) + "]] and [[" + sources.get(1) + "]]");
        }
        for (Annotation annotation : declared.annotations()) {
            Optional<ThreadAttribute> attribute = ThreadAttribute.named(annotation.name());
            if (attribute.isPresent()) {
                return annotation.arguments().isEmpty()
                        ? position(declared, attribute.get())
                        : refuse(declared, "has [[" + attribute.get() + "]], which takes no argument");
            }
            if (Attributes.UNSUPPORTED.contains(annotation.name())) {
                return lack(declared, "has [[" + annotation.name() + "]], which");
            }
        }
        Optional<HandleType> handle = declared.variable().node("type").flatMap(HandleType::of);
        if (handle.isPresent()) {
            return handle(declared, handle.get());
        }
        Optional<String> absent = declared.variable().node("type").flatMap(HandleType::absent);
        if (absent.isPresent()) {
            return lack(declared, "has the type '" + absent.get() + "', which");
        }
        Optional<String> misplaced = tableOtherThan(declared, "buffer", "threadgroup");
        if (misplaced.isPresent()) {
            return refuse(declared, "is no " + misplaced.get() + ", so it cannot have [[" + misplaced.get() + "]]");
        }
        Optional<Node> pointer = declared.variable()
                .node("type")
                .flatMap(DataType::unqualified)
                .filter(type -> INDIRECT.contains(type.text("tag")));
        if (pointer.isEmpty()) {
            return refuse(
                    declared,
                    "must be a pointer or a reference, or have a thread-position attribute such as"
                            + " [[thread_position_in_grid]]; a misspelt attribute is ignored");
        }
        return resource(declared, pointer.get());
    }

    private Optional<Parameter> position(Declared declared, ThreadAttribute attribute) {
        if (DataType.in(declared.variable(), "type").reflected() instanceof ReflectedType.Numeric type
                && (type.scalar() == Scalar.UINT || type.scalar() == Scalar.USHORT)
                && type.columns() == 1
                && type.rows() <= attribute.axes()) {
            Parameter.Position position = new Parameter.Position(attribute, type);
            if (condition(declared) == null) {
                if (positions.stream().anyMatch(earlier -> earlier.attribute() == attribute)) {
                    return refuse(declared, "has [[" + attribute + "]], which another parameter has already");
                }
                positions.add(position);
            }
            return Optional.of(position);
        }
        return refuse(
                declared,
                "has [[" + attribute + "]], so its type must be uint or ushort"
                        + (attribute.axes() > 1 ? ", or a vector of 2 or 3 of them" : ""));
    }

    private Optional<Parameter> resource(Declared declared, Node pointer) {
        AddressSpace space = AddressSpace.of(((Type.Pointer) declared.type()).addressSpace());
        if (space == AddressSpace.THREAD) {
            return refuse(declared, "must be in the device, constant or threadgroup address space");
        }
        Optional<Node> pointee = pointer.node("baseType").flatMap(DataType::unqualified);
        if (pointee.filter(type -> INDIRECT.contains(type.text("tag")) || HandleType.isSingle(type))
                        .isPresent()
                && space != AddressSpace.THREADGROUP) {
            return refuse(declared, "cannot point to a pointer, a texture or a sampler: make that a struct's member");
        }
        boolean shared = space == AddressSpace.THREADGROUP;
        String table = shared ? "threadgroup" : "buffer";
        String other = shared ? "buffer" : "threadgroup";
        if (Annotation.find(declared.annotations(), other).isPresent()) {
            return refuse(declared, "is in the " + space + " address space, so it cannot have [[" + other + "]]");
        }
        Optional<Annotation> explicit = Annotation.find(declared.annotations(), table);
        long index = explicit.map(annotation -> annotation.number().orElse(-1)).orElse((long) AUTOMATIC);
        Optional<String> problem = explicit.flatMap(_ -> outOfRange(table, index));
        if (problem.isPresent()) {
            return refuse(declared, problem.get());
        }
        boolean writable = !pointer.node("baseType").map(DataType::isConst).orElse(false);
        return Optional.of(new Resource(
                declared.name(),
                declared.line(),
                space,
                orComputed(declared, (int) index),
                writable,
                DataType.in(pointer, "baseType"),
                condition(declared)));
    }

    private Optional<Parameter> handle(Declared declared, HandleType type) {
        Optional<String> misplaced = tableOtherThan(declared, type.table());
        if (misplaced.isPresent()) {
            return refuse(declared, "is a " + type.table() + ", so it cannot have [[" + misplaced.get() + "]]");
        }
        Optional<Long> index = Annotation.find(declared.annotations(), type.table())
                .map(annotation -> annotation.number().orElse(-1));
        Optional<String> problem = HandleIndices.outOfRange(type, index.orElse(0L));
        if (problem.isPresent()) {
            return refuse(declared, problem.get());
        }
        return Optional.of(new Parameter.Handle(
                declared.name(),
                declared.line(),
                type,
                orComputed(declared, index.map(Long::intValue).orElse(HandleIndices.AUTOMATIC)),
                condition(declared)));
    }

    private static Optional<String> tableOtherThan(Declared declared, String... allowed) {
        return declared.annotations().stream()
                .map(Annotation::name)
                .filter(name ->
                        Attributes.TABLES.contains(name) && !List.of(allowed).contains(name))
                .findFirst();
    }

    private static @Nullable String condition(Declared declared) {
        return Annotation.find(declared.annotations(), "enabled_by")
                .map(annotation -> annotation.arguments().getFirst().withoutCasts())
                .map(address -> address instanceof Value.Global global ? global.name() : null)
                .orElse(null);
    }

    /** A parameter without an index takes the lowest that is free in its table. */
    private void assignAutomaticIndices(List<Parameter> parameters) {
        for (int i = 0; i < parameters.size(); i++) {
            if (parameters.get(i) instanceof Resource resource && resource.index() == AUTOMATIC) {
                int index = 0;
                while (isTaken(parameters, resource.kind(), index)) {
                    index++;
                }
                parameters.set(i, resource.at(index));
                outOfRange(resource.table(), index)
                        .ifPresent(reason ->
                                errors.add(resource.line().error("parameter '" + resource.name() + "' " + reason)));
            }
        }
    }

    private static boolean isTaken(List<Parameter> parameters, Binding.Kind kind, int index) {
        return parameters.stream()
                .anyMatch(each -> each instanceof Resource other && other.kind() == kind && other.index() == index);
    }

    /** Returns what is wrong with an index, if anything is. */
    static Optional<String> outOfRange(String table, long index) {
        return index >= 0 && index < Resource.TABLE_SIZE
                ? Optional.empty()
                : Optional.of("has " + table + " index " + index + ", but it must be between 0 and "
                        + (Resource.TABLE_SIZE - 1));
    }

    private int orComputed(Declared declared, int index) {
        return Annotation.find(declared.annotations(), GeneratedNames.COMPUTED_INDEX)
                        .isPresent()
                ? ComputedIndices.placeholder(computed++)
                : index;
    }

    private Optional<Parameter> lack(Declared declared, String subject) {
        lacks.add(declared.line()
                .error("parameter '" + declared.name() + "' " + subject + " is not supported on this device"));
        return Optional.empty();
    }

    private Optional<Parameter> refuse(Declared declared, String reason) {
        errors.add(declared.line().error("parameter '" + declared.name() + "' " + reason));
        return Optional.empty();
    }
}
