package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.ir.IrModule;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.ir.Variable;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A Metal attribute, as clang recorded it. */
record Annotation(Value target, String name, SourceLine line, List<Value> arguments) {
    /** Reads the five values that describe an annotation, in the module's table and in a call alike. */
    static Annotation of(IrModule module, List<Value> fields) {
        return new Annotation(
                fields.get(0).withoutCasts(),
                module.string(fields.get(1)).orElse(""),
                new SourceLine(module.string(fields.get(2)).orElse(""), (int)
                        fields.get(3).asInteger().orElse(0)),
                module.pointee(fields.get(4)).map(Annotation::elements).orElse(List.of()));
    }

    /** Returns those of all the functions and the variables at program scope. */
    static List<Annotation> ofGlobals(IrModule module) {
        return module.variable("llvm.global.annotations").map(Variable::initializer).stream()
                .flatMap(table -> elements(table).stream())
                .map(entry -> of(module, elements(entry)))
                .toList();
    }

    static Optional<Annotation> find(List<Annotation> annotations, String name) {
        return annotations.stream().filter(each -> each.name.equals(name)).reduce((_, later) -> later);
    }

    static List<Value> elements(Value constant) {
        if (constant instanceof Value.Aggregate aggregate) {
            return aggregate.elements();
        }
        return constant.type() instanceof Type.Struct zeroed
                ? zeroed.fields().stream().map(Value::zero).toList()
                : List.of();
    }

    /** Returns the only argument, if it is an integer. */
    OptionalLong number() {
        return arguments.size() == 1 ? arguments.getFirst().asInteger() : OptionalLong.empty();
    }
}
