package io.github.metaljava.benchmarks.overhead;

import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.portable.toolchain.ToolRunner;
import io.github.metaljava.portable.toolchain.Toolchain;
import io.github.metaljava.standin.StandIn;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Baseline (a): the messages are sent by C, compiled at -O2. */
final class FromC extends RawWay {
    private final MethodHandle submit;
    private final MemorySegment buffers = Arena.global().allocate(ValueLayout.ADDRESS, ring.length);

    FromC(Scene scene, StandIn standIn) throws Throwable {
        super(scene);
        for (int i = 0; i < ring.length; i++) {
            buffers.setAtIndex(ValueLayout.ADDRESS, i, ring[i]);
        }
        SymbolLookup runtime = SymbolLookup.libraryLookup(standIn.path(), Arena.global());
        SymbolLookup compiled = compile();
        Linker linker = Linker.nativeLinker();
        ValueLayout id = ValueLayout.ADDRESS;
        ValueLayout count = ValueLayout.JAVA_INT;
        linker.downcallHandle(compiled.findOrThrow("prepare"), FunctionDescriptor.ofVoid(id, id))
                .invokeExact(runtime.findOrThrow("objc_msgSend"), runtime.findOrThrow("sel_registerName"));
        submit = linker.downcallHandle(
                compiled.findOrThrow("submit"), FunctionDescriptor.of(id, id, id, id, count, count, count, count));
    }

    private static SymbolLookup compile() throws BackendFailure, CompileFailure, IOException {
        Toolchain toolchain = Toolchain.ofUser();
        ToolRunner tools = new ToolRunner(toolchain);
        byte[] object = tools.clang(
                List.of("--target=" + toolchain.platform().triple(), "-x", "c", "-std=gnu23", "-O2", "-fPIC", "-c"),
                Scene.resource("dispatch.c"),
                CompileFailure.Culprit.COMPILER);
        Path file = Files.write(Files.createTempFile("dispatch", ".so"), tools.link(List.of(), object));
        try {
            return SymbolLookup.libraryLookup(file, Arena.global());
        } finally {
            Files.delete(file);
        }
    }

    @Override
    MemorySegment encode(int dispatches) throws Throwable {
        return (MemorySegment)
                submit.invokeExact(queue, pipeline, buffers, Scene.RING, dispatches, scene.step, Scene.THREADS);
    }
}
