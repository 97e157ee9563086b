package io.github.metaljava.cli.generate;

import io.github.metaljava.internal.msl.FunctionConstant;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.portable.extent.ExtentInference;
import io.github.metaljava.portable.extent.Extents;
import io.github.metaljava.portable.ir.IrException;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.kernel.KernelClosure;
import io.github.metaljava.portable.msl.AddressSpace;
import io.github.metaljava.portable.msl.Declarations;
import io.github.metaljava.portable.msl.Declarations.Declared;
import io.github.metaljava.portable.msl.DeclaredType;
import io.github.metaljava.portable.msl.HandleType;
import io.github.metaljava.portable.msl.KernelDeclaration;
import io.github.metaljava.portable.msl.MslLibrary;
import io.github.metaljava.portable.msl.Parameter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * All that the generator knows of a kernel. It keeps none of the kernel's IR.
 *
 * @param constants those that it uses, or all of its file's if the portable compiler cannot tell
 * @param extents by the name of each buffer and threadgroup parameter
 */
record KernelModel(
        String name,
        SourceLine line,
        List<Declared> parameters,
        List<FunctionConstant> constants,
        Map<String, Extents> extents) {
    /** Reads a kernel, or says in the form of a diagnostic why it cannot be bound. */
    static KernelModel read(MslLibrary library, String name, ExtentInference inference) throws CompileFailure {
        KernelDeclaration kernel = library.kernel(name);
        Declarations declarations = new Declarations(library);
        List<Declared> parameters = declarations.parametersOf(kernel);
        for (Declared declared : parameters) {
            if (declared.parameter() instanceof Parameter.Resource resource) {
                checkBindable(resource, declared.type());
            }
        }
        List<FunctionConstant> constants;
        try {
            constants = List.copyOf(
                    new KernelClosure(library, kernel).functionConstants().values());
        } catch (CompileFailure | IrException _) {
            // Its body uses what only a Mac has.
            constants = declarations.functionConstants().stream()
                    .map(each -> new FunctionConstant(each.name(), each.index(), each.type(), false))
                    .toList();
        }
        Set<String> values = parameters.stream()
                .filter(KernelModel::isValue)
                .map(Declared::name)
                .collect(Collectors.toSet());
        return new KernelModel(name, kernel.line(), parameters, constants, inference.infer(library, kernel, values));
    }

    private static void checkBindable(Parameter.Resource resource, DeclaredType type) throws CompileFailure {
        Optional<String> obstacle = HandleType.occursIn(resource.element().reflected())
                ? Optional.of("holds a texture or a sampler")
                : Representable.hasPointers(type) && resource.space() != AddressSpace.THREADGROUP
                        ? Representable.obstacle(type).map(what -> "holds pointers, and also " + what)
                        : Optional.empty();
        if (obstacle.isPresent()) {
            throw new CompileFailure(
                    CompileFailure.Culprit.SOURCE,
                    resource.line()
                            .error("parameter '%s' %s, which Java cannot pass"
                                    .formatted(resource.name(), obstacle.get())));
        }
    }

    /** Returns whether a parameter is passed as a value, and not as a buffer. */
    static boolean isValue(Declared declared) {
        DeclaredType type = declared.type();
        if (!(declared.parameter() instanceof Parameter.Resource resource)
                || resource.space() == AddressSpace.THREADGROUP) {
            return false;
        }
        // The library lays out several dimensions only from a flat array of numbers.
        boolean nested = type instanceof DeclaredType.Array(DeclaredType.Array _, long _)
                && !(type.innermost() instanceof DeclaredType.Numeric numeric
                        && numeric.shape().rows() == 1);
        return Representable.hasPointers(type)
                || (declared.isReference()
                        && resource.space() == AddressSpace.CONSTANT
                        && Representable.obstacle(type).isEmpty()
                        && !nested);
    }
}
