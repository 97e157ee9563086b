package io.github.metaljava.benchmarks.cpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.portable.toolchain.ToolRunner;
import io.github.metaljava.portable.toolchain.Toolchain;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** C on the calling thread, compiled by the device's own clang at -O3 for this processor. */
final class InC implements Contender {
    /** As the device aligns its buffers. */
    private static final int ALIGNMENT = 256;

    private final Work work;
    private final MethodHandle function;
    private final MemorySegment[] buffers = new MemorySegment[3];

    InC(Work work) throws BackendFailure, CompileFailure, IOException {
        this.work = work;
        function = Linker.nativeLinker()
                .downcallHandle(
                        compile().findOrThrow(work.kernel()),
                        FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG));
        for (int i = 0; i < buffers.length; i++) {
            MemorySegment contents = MemorySegment.ofArray(work.contents(i));
            buffers[i] = Arena.global().allocate(contents.byteSize(), ALIGNMENT).copyFrom(contents);
        }
    }

    /** Clang vectorises the search for a maximum only if it may ignore NaNs and the sign of zero. */
    private static SymbolLookup compile() throws BackendFailure, CompileFailure, IOException {
        Toolchain toolchain = Toolchain.ofUser();
        ToolRunner tools = new ToolRunner(toolchain);
        String processor = toolchain.platform().processorOptions().getFirst();
        String target = "--target=" + toolchain.platform().triple();
        byte[] object = tools.clang(
                List.of(target, processor, "-xc", "-O3", "-fno-honor-nans", "-fno-signed-zeros", "-fPIC", "-c"),
                Work.source("kernels.c"),
                CompileFailure.Culprit.COMPILER);
        Path file = Files.write(Files.createTempFile("kernels", ".so"), tools.link(List.of(), object));
        try {
            return SymbolLookup.libraryLookup(file, Arena.global());
        } finally {
            Files.delete(file);
        }
    }

    @Override
    public void run() throws Throwable {
        function.invokeExact(buffers[0], buffers[1], buffers[2], (long) work.columns, (long) work.rows);
    }

    @Override
    public float[] output() {
        return buffers[2].toArray(JAVA_FLOAT);
    }
}
