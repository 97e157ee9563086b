package io.github.metaljava.cli.generate;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import io.github.metaljava.Batch;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Extent;
import io.github.metaljava.Grid;
import io.github.metaljava.MslName;
import io.github.metaljava.Sampler;
import io.github.metaljava.Texture;
import io.github.metaljava.ThreadPosition;
import io.github.metaljava.ThreadgroupMemory;
import io.github.metaljava.internal.msl.Binding;
import io.github.metaljava.internal.source.KernelFacts;
import io.github.metaljava.portable.extent.Extents;
import io.github.metaljava.portable.extent.Inferred;
import io.github.metaljava.portable.msl.AddressSpace;
import io.github.metaljava.portable.msl.Declarations.Declared;
import io.github.metaljava.portable.msl.DeclaredType;
import io.github.metaljava.portable.msl.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/** Writes the three methods of a kernel: one that runs it, one that records it, and one that returns its pipeline. */
final class KernelMethods {
    private final KernelModel kernel;
    private final JavaTypes types;

    /** A parameter before it has its name in Java. */
    private record Argument(String name, TypeName type, List<AnnotationSpec> annotations, String comment) {}

    KernelMethods(KernelModel kernel, JavaTypes types) {
        this.kernel = kernel;
        this.types = types;
    }

    /** Takes the name of the methods, and the sentences to add to their comments. */
    List<MethodSpec> write(String name, String notes) {
        List<Argument> arguments =
                kernel.parameters().stream().flatMap(this::arguments).toList();
        JavaNames scope = JavaNames.ofVariables();
        List<String> names =
                scope.takeAll(arguments.stream().map(Argument::name).toList(), UnaryOperator.identity());
        List<ParameterSpec> parameters = new ArrayList<>();
        parameters.add(parameter(Grid.class, scope.take("grid"), "the threads to launch"));
        for (int i = 0; i < arguments.size(); i++) {
            Argument argument = arguments.get(i);
            parameters.add(ParameterSpec.builder(argument.type(), names.get(i))
                    .addAnnotations(argument.annotations())
                    .addJavadoc("$L\n", argument.comment())
                    .build());
        }
        String title = JavaText.code(kernel.name());
        return List.of(
                method(name)
                        .addJavadoc("Runs $L ($L), and waits.$L\n", title, JavaText.html(kernel.line()), notes)
                        .addAnnotations(positions())
                        .addParameters(parameters)
                        .build(),
                method(name)
                        .addJavadoc("Records $L ($L).$L\n", title, JavaText.html(kernel.line()), notes)
                        .addAnnotations(positions())
                        .addParameter(parameter(Batch.class, scope.take("batch"), "the batch to record into"))
                        .addParameters(parameters)
                        .build(),
                method(name)
                        .addJavadoc("{@return the pipeline of $L, which closes with this object}\n", title)
                        .returns(ComputePipeline.class)
                        .build());
    }

    private MethodSpec.Builder method(String name) {
        return MethodSpec.methodBuilder(name)
                .addModifiers(Modifier.PUBLIC, Modifier.ABSTRACT)
                .addAnnotation(JavaText.annotation(MslName.class, kernel.name()));
    }

    private static ParameterSpec parameter(Class<?> type, String name, String comment) {
        return ParameterSpec.builder(type, name).addJavadoc("$L\n", comment).build();
    }

    private Stream<Argument> arguments(Declared declared) {
        return switch (declared.parameter()) {
            case Parameter.Position _ -> Stream.empty();
            case Parameter.Resource resource -> Stream.of(resource(declared, resource));
            case Parameter.Handle handle ->
                IntStream.range(0, handle.type().count()).mapToObj(i -> handle(handle, i));
        };
    }

    private Argument resource(Declared declared, Parameter.Resource resource) {
        String declaration = "%s %s%s%s"
                .formatted(
                        resource.space(),
                        resource.writable() || resource.space() == AddressSpace.CONSTANT ? "" : "const ",
                        JavaTypes.describe(declared.type()),
                        declared.isReference() ? "&" : "*");
        List<AnnotationSpec> annotations = new ArrayList<>();
        annotations.add(name(resource.name(), resource.kind(), resource.index(), resource.condition()));
        Extents extents = kernel.extents().get(resource.name());
        // Parameters with no name cannot be told apart.
        if (extents != null && !resource.name().isEmpty()) {
            extents.found().forEach(inferred -> annotations.add(extent(inferred)));
        }
        return new Argument(
                resource.name(), typeOf(declared, resource), annotations, comment(declaration, resource.condition()));
    }

    private static AnnotationSpec extent(Inferred inferred) {
        AnnotationSpec.Builder extent = JavaText.annotation(Extent.class, inferred.expression()).toBuilder();
        if (inferred.lastBytes() > 0) {
            extent.addMember("lastBytes", "$L", inferred.lastBytes());
        }
        return extent.addMember("inferredFrom", "$S", inferred.line()).build();
    }

    /** Returns those that limit the grid. */
    private List<AnnotationSpec> positions() {
        List<AnnotationSpec> positions = new ArrayList<>();
        for (Declared declared : kernel.parameters()) {
            if (declared.parameter() instanceof Parameter.Position position
                    && Arrays.stream(KernelFacts.Attribute.values())
                            .anyMatch(each ->
                                    each.name().equals(position.attribute().name()))) {
                positions.add(AnnotationSpec.builder(ThreadPosition.class)
                        .addMember("name", "$S", declared.name())
                        .addMember("attribute", "$S", position.attribute())
                        .addMember("type", "$S", declared.type())
                        .build());
            }
        }
        return positions;
    }

    private TypeName typeOf(Declared declared, Parameter.Resource resource) {
        DeclaredType type = declared.type();
        if (resource.space() == AddressSpace.THREADGROUP) {
            return ClassName.get(ThreadgroupMemory.class);
        }
        if (!KernelModel.isValue(declared)) {
            return types.buffer(type);
        }
        TypeName element = types.value(type.innermost());
        if (!declared.isReference()) {
            return ParameterizedTypeName.get(ClassName.get(List.class), element);
        }
        return type instanceof DeclaredType.Array && !(element instanceof ArrayTypeName)
                ? ArrayTypeName.of(element)
                : element;
    }

    private Argument handle(Parameter.Handle handle, int element) {
        boolean single = handle.type().count() == 1;
        Binding.Kind kind = handle.type().kind();
        String name = single ? handle.name() : handle.name() + "[" + element + "]";
        return new Argument(
                single ? handle.name() : handle.name() + element,
                ClassName.get(kind == Binding.Kind.TEXTURE ? Texture.class : Sampler.class),
                List.of(name(name, kind, handle.index() + element, handle.condition())),
                comment(handle.type().table() + " " + name, handle.condition()));
    }

    private static String comment(String declaration, @Nullable String condition) {
        return JavaText.code(declaration) + (condition == null ? "" : ", ignored if its function constant disables it");
    }

    /** One with no name, or that is a member of a struct of inputs, goes by its place, on which all compilers agree. */
    private static AnnotationSpec name(String name, Binding.Kind kind, int index, @Nullable String condition) {
        boolean byPlace = index >= 0 && (name.isEmpty() || name.startsWith("[") || name.contains("."));
        AnnotationSpec given = JavaText.annotation(
                MslName.class, byPlace ? kind.name().toLowerCase(Locale.ROOT) + "(" + index + ")" : name);
        return condition == null
                ? given
                : given.toBuilder().addMember("conditional", "true").build();
    }
}
