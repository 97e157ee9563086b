package io.github.metaljava.portable.air;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Inliner;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.IrModule;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.PostOrder;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Copies the functions that a kernel reaches. The bitcode is not trusted: what is copied is only what the front end
 * could have written too, so that the later stages check it as they check source.
 */
final class Importer {
    private static final Set<String> FAST_MATH =
            Set.of("fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc");

    private final IrModule module;
    private final Symbols symbols;
    private final Calls calls;
    private final Map<String, Optional<Function>> originals = new HashMap<>();
    private final PostOrder<String> search = new PostOrder<>(
            name -> original(name).stream().flatMap(Function::callees).toList());
    private final List<Function> imported = new ArrayList<>();

    Importer(IrModule module, Symbols symbols, Calls calls) {
        this.module = module;
        this.symbols = symbols;
        this.calls = calls;
    }

    List<Function> functions() {
        return imported;
    }

    /** Copies a function and those that it calls. */
    void add(String name) {
        search.from(name).forEach(each -> original(each).map(this::copy).ifPresent(imported::add));
    }

    private Optional<Function> original(String name) {
        return originals.computeIfAbsent(name, module::function);
    }

    private Function copy(Function original) {
        for (Function.Parameter parameter : original.parameters()) {
            TypeRules.checkValue(parameter.value().type());
            Type copied = parameter.copied();
            if (copied != null) {
                TypeRules.checkStored(copied);
                if (!parameter.value().type().equals(Type.PTR)) {
                    throw Refusal.damaged(
                            "'" + original.name() + "' takes a copy by a pointer that is not to thread memory");
                }
            }
        }
        Function copy = new Function(symbols.function(original.name()), original.returnType(), original.parameters());
        Map<Value, Value> results = new HashMap<>();
        for (Block block : original.blocks()) {
            Builder out = new Builder(copy, copy.addBlock(block.label()));
            for (Instruction instruction : block.instructions()) {
                out.at(instruction.line());
                translate(out, withTranslatedOperands(instruction))
                        .filter(_ -> instruction.hasResult())
                        .ifPresent(result -> bind(out, instruction, result, results));
            }
        }
        copy.substitute(results);
        refuseResidency(copy);
        return copy;
    }

    /** Unreachable code may define a value by itself, and a substitution must not go round in circles. */
    private static void bind(Builder out, Instruction instruction, Value result, Map<Value, Value> results) {
        boolean passedOn = instruction.operands().contains(result);
        results.put(
                instruction.result(),
                passedOn ? out.add(Instruction.of(Opcode.FREEZE, result.type(), List.of(result))) : result);
    }

    private Instruction withTranslatedOperands(Instruction instruction) {
        int first = instruction.opcode() == Opcode.CALL ? 1 : 0;
        if (first == 1 && instruction.callee().isEmpty()) {
            throw Refusal.unsupported("makes a call through a pointer");
        }
        TypeRules.checkValue(instruction.type());
        TypeRules.checkStored(instruction.subject());
        List<Value> operands = new ArrayList<>(instruction.operands());
        operands.forEach(operand -> TypeRules.checkValue(operand.type()));
        operands.subList(first, operands.size()).replaceAll(symbols::translate);
        return instruction.withOperands(operands).withFlags(flags(instruction));
    }

    /** As for source, fast maths may fuse a multiplication with an addition, and nothing else. */
    private static List<String> flags(Instruction instruction) {
        List<String> flags = new ArrayList<>(instruction.flags());
        boolean fuses = flags.contains("fast") || flags.contains("contract");
        flags.removeAll(FAST_MATH);
        if (fuses && instruction.opcode().form() == Opcode.Form.BINARY) {
            flags.add("contract");
        }
        return flags;
    }

    /** Writes an instruction, and returns its result if that has become another value. */
    private Optional<Value> translate(Builder out, Instruction instruction) {
        switch (instruction.opcode()) {
            case CALL -> {
                Function callee = original(instruction.callee()).orElse(null);
                if (callee == null) {
                    return Optional.of(calls.replace(out, instruction));
                }
                out.keep(redirected(instruction, callee));
            }
            case FREM -> {
                return Optional.of(calls.intrinsic(out, "air.fmod", instruction.type(), instruction.operands()));
            }
            case ALLOCA -> allocate(out, instruction);
            case GETELEMENTPTR -> out.keep(asPointerArithmetic(instruction));
            case EXTRACTELEMENT, INSERTELEMENT -> out.keep(withIndexInRange(out, instruction));
            default -> {
                checkWidths(instruction);
                out.keep(instruction);
            }
        }
        return Optional.empty();
    }

    /** LLVM lets a call differ from the function that it calls. */
    private Instruction redirected(Instruction call, Function callee) {
        if (!Inliner.fits(call, callee)) {
            throw Refusal.damaged("it calls '" + call.callee() + "' with the wrong types");
        }
        List<Value> operands = new ArrayList<>(call.operands());
        operands.set(0, new Value.Global(Type.PTR, symbols.function(callee.name())));
        return call.withOperands(operands);
    }

    /** As for source, a local variable that nothing has set is zero. */
    private static void allocate(Builder out, Instruction alloca) {
        if (!alloca.operands().stream().allMatch(count -> count.asInteger().orElse(0) == 1)) {
            throw Refusal.unsupported("has a local array whose size is an operand");
        }
        out.keep(alloca.withOperands(List.of()));
        Calls.transfer(
                out,
                "memset",
                List.of(
                        alloca.result(),
                        Value.zero(Type.I8),
                        Value.i64(alloca.subject().size())));
    }

    /**
     * The checker holds a subscript to the length of its array. Apple's optimiser also writes arithmetic on a pointer
     * into the array as a subscript, and that may run on into the next member.
     */
    private static Instruction asPointerArithmetic(Instruction step) {
        return step.subject() instanceof Type.Array array
                        && step.operands().size() == 3
                        && step.operand(1).asInteger().orElse(1) == 0
                ? step.withSubject(array.element()).withOperands(List.of(step.operand(0), step.operand(2)))
                : step;
    }

    /** Beyond the last element the result would be poison, on which no bounds check can be built. */
    private static Instruction withIndexInRange(Builder out, Instruction instruction) {
        int length = TypeRules.lengthOf(instruction.operand(0).type());
        Value index = instruction.operands().getLast();
        long known = index.asInteger().orElse(-1);
        if (known >= 0 && known < length) {
            return instruction;
        }
        List<Value> operands = new ArrayList<>(instruction.operands());
        operands.set(
                operands.size() - 1,
                out.binary(Opcode.UREM, out.resize(Opcode.ZEXT, index, Type.I32), Value.i32(length)));
        return instruction.withOperands(operands);
    }

    /** On integers of more than 64 bits, these operations would be calls of a run-time library. */
    private static void checkWidths(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        List<Type> types = Stream.concat(Stream.of(instruction.result()), instruction.operands().stream())
                .map(Value::type)
                .toList();
        if (opcode == Opcode.LOAD || opcode == Opcode.STORE) {
            types.forEach(TypeRules::checkStored);
        }
        boolean atomic = !instruction.ordering().isEmpty();
        boolean needsLibrary = atomic
                || opcode.isIntegerDivision()
                || Set.of(Opcode.FPTOSI, Opcode.FPTOUI, Opcode.SITOFP, Opcode.UITOFP)
                        .contains(opcode);
        for (Type type : types) {
            Type unit = atomic ? type : TypeRules.scalarOf(type);
            if (needsLibrary && !(unit instanceof Type.Struct) && unit.size() > Long.BYTES) {
                throw Refusal.unsupported("has the instruction '" + opcode + "' on the type " + type);
            }
        }
    }

    private void refuseResidency(Function function) {
        Map<Value, Instruction> definitions = function.definitions();
        if (function.instructions()
                .filter(each ->
                        each.opcode() == Opcode.EXTRACTVALUE && each.operand(1).equals(Value.i32(1)))
                .flatMap(each -> Optional.ofNullable(definitions.get(each.operand(0))).stream())
                .anyMatch(calls::returnsResidency)) {
            throw Refusal.unsupported("asks whether a texel of a sparse texture is resident");
        }
    }
}
