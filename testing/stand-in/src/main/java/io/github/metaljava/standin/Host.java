package io.github.metaljava.standin;

import io.github.metaljava.internal.msl.ConstantValue;
import io.github.metaljava.internal.msl.FunctionConstant;
import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.msl.ReflectedType;
import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.DeviceDescription;
import io.github.metaljava.standin.Answers.Question;
import io.github.metaljava.standin.Answers.Reply;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The functions that the native library calls: the {@code Host} struct of {@code control/host.h}. */
final class Host {
    /** The size of a {@code ConstantValue}: a flag, then the bytes. */
    private static final long CONSTANT_VALUE_SIZE = 40;

    private static final int REPORTED_FRAMES = 16;
    private static final MslVersion OLDEST_LANGUAGE = new MslVersion(2, 0);

    private final NativeLibrary library;
    private final BackendDevice cpu;
    private final Handles handles;
    private final Findings<Violation> violations;
    private final Findings<Label> labels;
    private final Answers answers;
    private final Compilations compilations;

    /**
     * Metal compiles in another process. Compiling on other threads is as near as this gets: the caller's interrupt
     * status has no effect, and a virtual caller, which is pinned here, takes none of the CPU device's locks.
     */
    private final ExecutorService compiler = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("stand-in compiler").daemon().factory());

    private record Constants(List<FunctionConstant> list) {}

    Host(
            NativeLibrary library,
            BackendDevice cpu,
            Handles handles,
            Findings<Violation> violations,
            Findings<Label> labels) {
        this.library = library;
        this.cpu = cpu;
        this.handles = handles;
        this.violations = violations;
        this.labels = labels;
        this.answers = new Answers(handles, violations);
        this.compilations = new Compilations(cpu);
    }

    void connect() {
        Allocator allocator = new Allocator(cpu, handles, answers);
        long functions = new Words(Arena.global())
                .of(
                        upcall(this, "report", void.class, 2),
                        upcall(allocator, "allocate", long.class, 1),
                        upcall(this, "compile", long.class, 3),
                        upcall(this, "listConstants", long.class, 2),
                        upcall(this, "build", long.class, 4),
                        upcall(this, "dispose", void.class, 1),
                        upcall(this, "load", long.class, 3),
                        upcall(this, "noteLabel", void.class, 2),
                        upcall(allocator, "wrap", long.class, 2),
                        upcall(allocator, "address", long.class, 1),
                        upcall(allocator, "measure", long.class, 2),
                        upcall(allocator, "place", long.class, 4),
                        upcall(allocator, "newHeap", long.class, 2),
                        upcall(allocator, "newTexture", long.class, 1),
                        upcall(allocator, "newSampler", long.class, 3));
        library.run("standin_connect", functions);
    }

    private static long upcall(Object receiver, String name, Class<?> result, int arity) {
        FunctionDescriptor descriptor = result == void.class
                ? FunctionDescriptor.ofVoid(Words.layouts(arity))
                : FunctionDescriptor.of(ValueLayout.JAVA_LONG, Words.layouts(arity));
        try {
            MethodHandle target = MethodHandles.lookup().bind(receiver, name, descriptor.toMethodType());
            return Linker.nativeLinker()
                    .upcallStub(target, descriptor, Arena.global())
                    .address();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }

    void report(long label, long detail) {
        violations.add(() -> new Violation(Words.textAt(label), Words.textAt(detail), callers("report")));
    }

    private static List<StackTraceElement> callers(String upcall) {
        return StackWalker.getInstance()
                .walk(frames -> frames.dropWhile(frame -> !frame.getMethodName().equals(upcall))
                        .skip(1)
                        .limit(REPORTED_FRAMES)
                        .map(StackWalker.StackFrame::toStackTraceElement)
                        .toList());
    }

    void noteLabel(long owner, long text) {
        labels.add(() -> new Label(Words.textAt(owner), Words.textAt(text)));
    }

    long compile(long source, long language, long mathMode) {
        return answerElsewhere(words -> {
            String text = Words.textAt(source);
            BackendLibrary compiled =
                    compilations.compile(new CompileRequest(text, nearestLanguage(language), math(mathMode)));
            Map<String, String> types = new TreeMap<>(GraphicsFunctions.in(text));
            compiled.kernelNames().forEach(name -> types.put(name, "Kernel"));
            return listing(words, compiled, types, _ -> language, language);
        });
    }

    private Reply listing(
            Words words,
            BackendLibrary compiled,
            Map<String, String> types,
            ToLongFunction<String> languages,
            long oldest) {
        Stream<long[]> functions = Reflection.shuffled(List.copyOf(types.entrySet())).stream()
                .map(entry -> new long[] {
                    words.text(entry.getKey()),
                    library.constant("MTLFunctionType" + entry.getValue()),
                    languages.applyAsLong(entry.getKey())
                });
        return new Reply(compiled, types.size(), words.rows(functions), oldest);
    }

    long load(long file, long size, long macOs) {
        List<StackTraceElement> callers = callers("load");
        return answerElsewhere(words -> {
            try {
                MetallibReader.Contents contents =
                        MetallibReader.read(Words.at(file, size).toArray(ValueLayout.JAVA_BYTE));
                if (!contents.isForMacOs() || contents.macOs() > macOs) {
                    throw new CompileFailure(CompileFailure.Culprit.SOURCE, "The library is for another system");
                }
                if (contents.functions().stream().anyMatch(MetallibReader.Function::isBitcode)) {
                    throw refusal(new Violation("not-modelled", "a module holds bitcode", callers));
                }
                return compileAll(words, contents.functions());
            } catch (MetallibReader.Malformed e) {
                throw refusal(new Violation("metallib-malformed", String.valueOf(e.getMessage()), callers));
            }
        });
    }

    private CompileFailure refusal(Violation violation) {
        violations.add(() -> violation);
        return new CompileFailure(CompileFailure.Culprit.SOURCE, "The library file is invalid");
    }

    private Reply compileAll(Words words, List<MetallibReader.Function> functions) throws CompileFailure {
        LoadedLibrary loaded = new LoadedLibrary();
        Map<String, String> types = new TreeMap<>();
        Map<String, Long> languages = new HashMap<>();
        try {
            for (MetallibReader.Function function : functions) {
                types.put(function.name(), function.type());
                languages.put(function.name(), function.language());
                if (function.type().equals("Kernel")) {
                    MslVersion language = nearestLanguage(function.language());
                    loaded.add(
                            cpu,
                            function.name(),
                            new CompileRequest(function.source(), language, CompileRequest.FloatMath.FAST));
                }
            }
        } catch (CompileFailure e) {
            loaded.release();
            throw e;
        }
        long oldest = languages.values().stream().min(Long::compare).orElse(library.constant("MTLLanguageVersion1_1"));
        return listing(words, loaded, types, name -> Objects.requireNonNull(languages.get(name)), oldest);
    }

    private MslVersion nearestLanguage(long language) {
        MslVersion asked = new MslVersion((int) (language >> 16), (int) (language & 0xFFFF));
        MslVersion newest = cpu.description().newestLanguage();
        return Collections.max(List.of(OLDEST_LANGUAGE, Collections.min(List.of(asked, newest))));
    }

    private CompileRequest.FloatMath math(long mode) {
        if (mode == library.constant("MTLMathModeSafe")) {
            return CompileRequest.FloatMath.SAFE;
        }
        return mode == library.constant("MTLMathModeRelaxed")
                ? CompileRequest.FloatMath.RELAXED
                : CompileRequest.FloatMath.FAST;
    }

    long listConstants(long libraryHandle, long function) {
        return answerElsewhere(words -> {
            BackendLibrary compiled = handles.get(libraryHandle, BackendLibrary.class);
            String name = Words.textAt(function);
            List<FunctionConstant> list = compiled.kernelNames().contains(name)
                    ? Reflection.shuffled(compiled.functionConstants(name))
                    : List.of();
            return new Reply(new Constants(list), list.size(), new Reflection(library, words).constants(list));
        });
    }

    long build(long libraryHandle, long function, long listHandle, long values) {
        return answerElsewhere(words -> {
            List<ConstantValue> given =
                    values(handles.get(listHandle, Constants.class).list(), values);
            Compilations.Loan loan =
                    compilations.build(handles.get(libraryHandle, BackendLibrary.class), Words.textAt(function), given);
            BackendPipeline pipeline = loan.pipeline();
            Reflection reflection = new Reflection(library, words);
            List<BuiltIn> builtIns = CpuAccess.builtIns(pipeline);
            DeviceDescription.GroupSize required =
                    pipeline.requiredGroupSize().orElse(new DeviceDescription.GroupSize(0, 0, 0));
            return new Reply(
                    pipeline,
                    List.of(loan.end()),
                    pipeline.maxThreadsPerGroup(),
                    pipeline.simdWidth(),
                    pipeline.staticThreadgroupMemoryBytes(),
                    pipeline.bindings().size(),
                    reflection.arguments(pipeline),
                    builtIns.size(),
                    reflection.builtIns(builtIns),
                    required.width(),
                    required.height(),
                    required.depth());
        });
    }

    private static List<ConstantValue> values(List<FunctionConstant> constants, long address) {
        List<ConstantValue> values = new ArrayList<>();
        for (int i = 0; i < constants.size(); i++) {
            MemorySegment value = Words.at(address + i * CONSTANT_VALUE_SIZE, CONSTANT_VALUE_SIZE);
            if (value.get(ValueLayout.JAVA_LONG, 0) != 0) {
                ReflectedType.Numeric type = constants.get(i).type();
                long size = type.scalar().byteSize() * (type.rows() == 3 ? 4L : type.rows());
                byte[] bytes = value.asSlice(Long.BYTES, size).toArray(ValueLayout.JAVA_BYTE);
                values.add(new ConstantValue(constants.get(i), MemorySegment.ofArray(bytes)));
            }
        }
        return values;
    }

    void dispose(long handle) {
        try {
            handles.dispose(handle);
        } catch (RuntimeException | Error e) {
            violations.add(() -> Violation.ofOwnFailure(e));
        }
    }

    private long answerElsewhere(Question question) {
        return CompletableFuture.supplyAsync(() -> answers.to(question), compiler)
                .join();
    }
}
