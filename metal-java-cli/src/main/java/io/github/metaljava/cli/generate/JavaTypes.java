package io.github.metaljava.cli.generate;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import io.github.metaljava.Aligned;
import io.github.metaljava.ArrayLength;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.EnumValue;
import io.github.metaljava.MslType;
import io.github.metaljava.internal.layout.Scalars;
import io.github.metaljava.internal.msl.ReflectedType;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.portable.msl.DeclaredType;
import io.github.metaljava.portable.msl.DeclaredType.Enumeration;
import io.github.metaljava.portable.msl.DeclaredType.Field;
import io.github.metaljava.portable.msl.DeclaredType.Numeric;
import io.github.metaljava.portable.msl.DeclaredType.Struct;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.lang.model.element.Modifier;

/** Chooses the Java type for a type of MSL, and declares the records and enums that one interface needs. */
final class JavaTypes {
    private final ClassName outer;
    private final JavaNames names;
    private final Map<DeclaredType, ClassName> declared = new HashMap<>();
    private final Map<String, TypeSpec> declarations = new TreeMap<>();

    JavaTypes(ClassName outer) {
        this.outer = outer;
        this.names = JavaNames.ofTypes(outer.simpleName());
    }

    Collection<TypeSpec> declarations() {
        return declarations.values();
    }

    /** Returns the type of a value, which must have no {@linkplain Representable#obstacle obstacle}. */
    TypeName value(DeclaredType type) {
        return switch (type) {
            case Numeric numeric -> numeric(numeric.shape());
            case Enumeration enumeration -> declare(type, enumeration.name(), name -> enumeration(name, enumeration));
            case Struct struct -> declare(type, struct.name(), name -> record(name, struct));
            case DeclaredType.Array array -> ArrayTypeName.of(value(array.element()));
            case DeclaredType.Pointer pointer -> buffer(pointer.element());
            case DeclaredType.Other other -> throw new IllegalArgumentException("Java has no " + other);
        };
    }

    /** Returns the type of a buffer. Kernels take {@code char} for memory of any type, and so does the library. */
    TypeName buffer(DeclaredType element) {
        DeclaredType type = element.innermost();
        if (!Representable.isElement(type) || type.equals(Numeric.of(Scalar.CHAR))) {
            return ClassName.get(DeviceBuffer.class);
        }
        return switch (type) {
            case Enumeration enumeration -> scalars(enumeration.scalar());
            case Numeric(ReflectedType.Numeric shape, boolean _) when shape.rows() == 1 -> scalars(shape.scalar());
            default -> ParameterizedTypeName.get(ClassName.get(DeviceBuffer.Of.class), value(type));
        };
    }

    private static ClassName scalars(Scalar scalar) {
        return ClassName.get(
                switch (scalar) {
                    case BOOL -> DeviceBuffer.OfBoolean.class;
                    case CHAR, UCHAR -> DeviceBuffer.OfByte.class;
                    case SHORT, USHORT -> DeviceBuffer.OfShort.class;
                    case INT, UINT -> DeviceBuffer.OfInt.class;
                    case LONG, ULONG -> DeviceBuffer.OfLong.class;
                    case HALF -> DeviceBuffer.OfHalf.class;
                    case BFLOAT -> DeviceBuffer.OfBFloat.class;
                    case FLOAT -> DeviceBuffer.OfFloat.class;
                });
    }

    static TypeName primitive(Scalar scalar) {
        return switch (scalar) {
            case BOOL -> TypeName.BOOLEAN;
            case CHAR, UCHAR -> TypeName.BYTE;
            case SHORT, USHORT -> TypeName.SHORT;
            case INT, UINT -> TypeName.INT;
            case LONG, ULONG -> TypeName.LONG;
            case HALF, BFLOAT, FLOAT -> TypeName.FLOAT;
        };
    }

    private TypeName numeric(ReflectedType.Numeric shape) {
        if (shape.rows() == 1) {
            return primitive(shape.scalar());
        }
        if (shape.columns() > 1 && shape.columns() != shape.rows()) {
            return ArrayTypeName.of(TypeName.FLOAT);
        }
        Numeric natural = new Numeric(new ReflectedType.Numeric(natural(shape), shape.columns(), shape.rows()), false);
        return natural.shape().scalar() == Scalar.FLOAT || natural.shape().scalar() == Scalar.INT
                ? ClassName.get(DeviceBuffer.class.getPackageName(), JavaNames.pascalCase(natural.toString()))
                : declare(natural, natural.toString(), name -> vector(name, natural));
    }

    /** Returns the scalar that the Java type for a shape has when no annotation names another. */
    private static Scalar natural(ReflectedType.Numeric shape) {
        return switch (shape.scalar()) {
            case HALF, BFLOAT, FLOAT -> Scalar.FLOAT;
            case LONG, ULONG -> Scalar.LONG;
            case BOOL -> Scalar.BOOL;
            default -> shape.rows() > 1 ? Scalar.INT : shape.scalar();
        };
    }

    private ClassName declare(DeclaredType type, String name, Function<String, TypeSpec.Builder> declaration) {
        ClassName known = declared.get(type);
        if (known == null) {
            String wanted = JavaNames.pascalCase(name);
            known = outer.nestedClass(names.take(wanted.isEmpty() ? "Unnamed" : wanted));
            declared.put(type, known);
            TypeSpec.Builder built = declaration.apply(known.simpleName());
            declarations.put(
                    known.simpleName(),
                    built.addModifiers(Modifier.PUBLIC, Modifier.STATIC).build());
        }
        return known;
    }

    private TypeSpec.Builder vector(String name, Numeric type) {
        List<Field> components = "xyzw"
                .chars()
                .limit(type.shape().rows())
                .mapToObj(letter -> new Field(
                        Character.toString(letter),
                        0,
                        0,
                        Numeric.of(type.shape().scalar())))
                .toList();
        return record(name, "The vector " + JavaText.code(type), components)
                .addAnnotation(JavaText.annotation(MslType.class, type));
    }

    private TypeSpec.Builder record(String name, Struct struct) {
        String title = struct.name().isEmpty() ? "A struct with no name" : "The struct " + JavaText.code(struct);
        TypeSpec.Builder record = record(name, title, struct.fields());
        return struct.alignment() > Representable.alignmentOfFields(struct)
                ? record.addAnnotation(number(Aligned.class, struct.alignment()))
                : record;
    }

    private TypeSpec.Builder record(String name, String title, List<Field> fields) {
        List<String> components =
                JavaNames.ofMembers().takeAll(fields.stream().map(Field::name).toList(), UnaryOperator.identity());
        TypeSpec.Builder record = TypeSpec.recordBuilder(name).addJavadoc("$L.\n\n", title);
        MethodSpec.Builder constructor = MethodSpec.constructorBuilder();
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            record.addJavadoc("@param $L $L\n", components.get(i), JavaText.code(describe(field.type())));
            constructor.addParameter(ParameterSpec.builder(value(field.type()), components.get(i))
                    .addAnnotations(layoutOf(field))
                    .build());
        }
        return record.recordConstructor(constructor.build());
    }

    static String describe(DeclaredType type) {
        return type.innermost().toString().isEmpty() ? "struct" + type : type.toString();
    }

    private static List<AnnotationSpec> layoutOf(Field field) {
        List<AnnotationSpec> annotations = new ArrayList<>();
        if (field.alignment() > Representable.alignment(field.type())) {
            annotations.add(number(Aligned.class, field.alignment()));
        }
        if (field.type() instanceof DeclaredType.Array) {
            AnnotationSpec.Builder lengths = AnnotationSpec.builder(ArrayLength.class);
            for (DeclaredType type = field.type(); type instanceof DeclaredType.Array array; type = array.element()) {
                lengths.addMember("value", "$L", array.length());
            }
            annotations.add(lengths.build());
        }
        if (field.type().innermost() instanceof Numeric numeric) {
            ReflectedType.Numeric shape = numeric.shape();
            if (numeric.packed() || shape.columns() > 1 || !Scalars.areAlike(shape.scalar(), natural(shape))) {
                annotations.add(JavaText.annotation(MslType.class, numeric));
            }
        }
        return annotations;
    }

    private static TypeSpec.Builder enumeration(String name, Enumeration type) {
        TypeSpec.Builder enumeration = TypeSpec.enumBuilder(name).addJavadoc("The enum $L.\n", JavaText.code(type));
        if (type.scalar() != Scalar.INT) {
            enumeration.addAnnotation(JavaText.annotation(MslType.class, type.scalar()));
        }
        List<String> names = JavaNames.ofVariables()
                .takeAll(
                        type.constants().stream()
                                .map(DeclaredType.Constant::name)
                                .toList(),
                        UnaryOperator.identity());
        long next = 0;
        for (int i = 0; i < names.size(); i++) {
            long value = type.constants().get(i).value();
            TypeSpec.Builder constant = TypeSpec.anonymousClassBuilder("").addJavadoc("The value $L.\n", value);
            if (value != next) {
                constant.addAnnotation(number(EnumValue.class, value));
            }
            enumeration.addEnumConstant(names.get(i), constant.build());
            next = value + 1;
        }
        return enumeration;
    }

    private static AnnotationSpec number(Class<?> annotation, long value) {
        return AnnotationSpec.builder(annotation)
                .addMember("value", value == (int) value ? "$L" : "$LL", value)
                .build();
    }
}
