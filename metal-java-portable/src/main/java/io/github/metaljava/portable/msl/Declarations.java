package io.github.metaljava.portable.msl;

import io.github.metaljava.internal.msl.FunctionConstant;
import io.github.metaljava.internal.msl.ReflectedType;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.IrModule;
import io.github.metaljava.portable.ir.Metadata.Node;
import io.github.metaljava.portable.ir.Value;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads from debug information what the source says of a kernel, beyond what a device needs. It is for one thread. */
public final class Declarations {
    private static final DeclaredType VOID = new DeclaredType.Other("void");

    /** The only members of {@code metal::_atomic} and {@code metal::array}. */
    private static final Set<String> WRAPPED = Set.of("__s", "__elems");

    private final MslLibrary library;
    private final Map<List<Object>, DeclaredType> structs = new HashMap<>();

    /**
     * A parameter with its declaration.
     *
     * @param type of a buffer or of threadgroup memory, the element
     */
    public record Declared(Parameter parameter, String name, boolean isReference, DeclaredType type) {}

    public Declarations(MslLibrary library) {
        this.library = library;
    }

    /** Returns a kernel's parameters in their order, without positions that are conditional or at program scope. */
    public List<Declared> parametersOf(KernelDeclaration kernel) {
        IrModule module = library.module();
        Function function = module.function(kernel.symbol()).orElseThrow();
        Map<Value, List<Annotation>> annotations = ParameterReader.annotations(module, function);
        List<Node> own =
                ParameterReader.variables(module.debugInfo(kernel.symbol()).orElseThrow());
        List<Declared> declared = new ArrayList<>();
        for (int i = 0; i < own.size(); i++) {
            Parameter parameter = kernel.parameters().get(i);
            List<Annotation> attributes =
                    annotations.getOrDefault(function.parameters().get(i).value(), List.of());
            if (!(parameter instanceof Parameter.Position)
                    || Annotation.find(attributes, "enabled_by").isEmpty()) {
                declared.add(read(parameter, own.get(i)));
            }
        }
        kernel.parameters().stream()
                .skip(own.size())
                .forEach(parameter -> atProgramScope(parameter).ifPresent(node -> declared.add(read(parameter, node))));
        return declared;
    }

    /** Returns all the function constants of the translation unit. */
    public List<FunctionConstant> functionConstants() {
        return annotatedSymbols()
                .flatMap(symbol -> library.functionConstant(symbol).stream())
                .toList();
    }

    private Stream<String> annotatedSymbols() {
        return Annotation.ofGlobals(library.module()).stream()
                .flatMap(each ->
                        each.target() instanceof Value.Global global ? Stream.of(global.name()) : Stream.empty())
                .distinct();
    }

    private Optional<Node> atProgramScope(Parameter parameter) {
        String name = switch (parameter) {
            case Parameter.Resource resource -> resource.name();
            case Parameter.Handle handle -> handle.name();
            case Parameter.Position _ -> "";
        };
        return annotatedSymbols()
                .flatMap(symbol -> library.module().debugInfo(symbol).stream())
                .filter(node -> node.kind().equals("DIGlobalVariable") && name.equals(DataType.nameOf(node)))
                .findFirst();
    }

    private Declared read(Parameter parameter, Node variable) {
        Node type = variable.node("type").flatMap(DataType::unqualified).orElseThrow();
        DeclaredType declared = switch (parameter) {
            case Parameter.Resource _ -> in(type, "baseType", false);
            case Parameter.Position position -> new DeclaredType.Numeric(position.type(), false);
            case Parameter.Handle handle -> new DeclaredType.Other(handle.type().table());
        };
        return new Declared(parameter, DataType.nameOf(variable), DataType.isReference(type), declared);
    }

    private DeclaredType in(Node owner, String field, boolean behindPointer) {
        Node type = owner.node(field).flatMap(DataType::unqualified).orElse(null);
        if (type == null) {
            return VOID;
        }
        String tag = type.text("tag");
        if (tag.equals("DW_TAG_pointer_type") || tag.equals("DW_TAG_reference_type")) {
            return new DeclaredType.Pointer(behindPointer ? VOID : in(type, "baseType", true));
        }
        if (tag.equals("DW_TAG_array_type")) {
            DeclaredType array = in(type, "baseType", behindPointer);
            for (Node dimension : type.nodes("elements").reversed()) {
                array = new DeclaredType.Array(array, Math.max(0, dimension.number("count")));
            }
            return array;
        }
        DeclaredType known = structs.get(List.of(type, behindPointer));
        if (known == null) {
            known = named(type, nameOf(owner.node(field).orElseThrow()), DataType.in(owner, field), behindPointer);
            structs.put(List.of(type, behindPointer), known);
        }
        return known;
    }

    private DeclaredType named(Node type, String name, DataType laidOut, boolean behindPointer) {
        return switch (laidOut.reflected()) {
            case ReflectedType.Numeric shape
            when type.text("flags").contains("DIFlagEnumClass")
                    && shape.scalar() != Scalar.BOOL
                    && !type.nodes("elements").isEmpty() ->
                new DeclaredType.Enumeration(
                        name,
                        shape.scalar(),
                        type.nodes("elements").stream()
                                .map(each -> new DeclaredType.Constant(
                                        DataType.nameOf(each), new BigInteger(each.text("value")).longValue()))
                                .toList());
            case ReflectedType.Numeric shape ->
                new DeclaredType.Numeric(
                        shape,
                        shape.rows() > 1
                                && laidOut.alignment() == shape.scalar().byteSize());
            case ReflectedType.Struct _
            when type.text("tag").equals("DW_TAG_union_type") -> new DeclaredType.Other("union");
            case ReflectedType.Struct _ -> struct(type, name, laidOut, behindPointer);
            case ReflectedType.Opaque(String description) -> new DeclaredType.Other(description);
            default -> new DeclaredType.Other(name);
        };
    }

    private DeclaredType struct(Node type, String name, DataType laidOut, boolean behindPointer) {
        List<DeclaredType.Field> fields = new ArrayList<>();
        for (Node element : type.nodes("elements")) {
            String flags = element.text("flags");
            if (element.text("tag").equals("DW_TAG_member") && !flags.contains("StaticMember")) {
                fields.add(new DeclaredType.Field(
                        DataType.nameOf(element),
                        element.number("offset") / Byte.SIZE,
                        element.number("align") / Byte.SIZE,
                        flags.contains("BitField")
                                ? new DeclaredType.Other("bit field")
                                : in(element, "baseType", behindPointer)));
            }
        }
        return fields.size() == 1 && WRAPPED.contains(fields.getFirst().name())
                ? fields.getFirst().type()
                : new DeclaredType.Struct(name, List.copyOf(fields), laidOut.size(), laidOut.alignment());
    }

    /** Returns a type's own name, or else that of the nearest typedef. */
    private static String nameOf(Node type) {
        boolean alias = DataType.unqualified(type).filter(type::equals).isEmpty();
        String inner = alias ? type.node("baseType").map(Declarations::nameOf).orElse("") : "";
        return inner.isEmpty() ? DataType.nameOf(type) : inner;
    }
}
