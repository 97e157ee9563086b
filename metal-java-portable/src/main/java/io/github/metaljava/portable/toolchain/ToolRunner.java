package io.github.metaljava.portable.toolchain;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.portable.platform.OperatingSystem;
import io.github.metaljava.portable.toolchain.CacheFolder.ScratchFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs clang and lld as processes of their own, where a crash harms nobody. */
public final class ToolRunner {
    /** How clang says that it found errors, as opposed to having crashed. */
    private static final int DIAGNOSED = 1;

    /** What the exit status adds to the number of a signal. */
    private static final int SIGNALLED = 128;

    /** Those whose numbers are the same on every system. */
    private static final Map<Integer, String> SIGNALS =
            Map.of(4, "SIGILL", 5, "SIGTRAP", 6, "SIGABRT", 8, "SIGFPE", 9, "SIGKILL", 11, "SIGSEGV");

    /** The addresses and the command line in a stack dump. */
    private static final Pattern VARYING = Pattern.compile(" +0x\\p{XDigit}{16}|(?<=Program arguments:).*");

    /** More tools at once would finish no sooner, and each may take gigabytes. */
    private static final Semaphore CORES = new Semaphore(Runtime.getRuntime().availableProcessors(), true);

    private final Toolchain toolchain;

    /** What a tool that succeeded wrote, and what it said meanwhile. */
    @SuppressWarnings("ArrayRecordComponent") // The output can be large, and has one reader.
    public record Result(byte[] output, String log) {}

    /** A tool's arguments, given the files that are also its standard input and output. */
    @FunctionalInterface
    private interface Arguments {
        List<String> of(Path in, Path out);
    }

    public ToolRunner(Toolchain toolchain) {
        this.toolchain = toolchain;
    }

    /**
     * Runs clang from its standard input to its standard output.
     *
     * @param author who wrote the input, and so is at fault if it has errors
     */
    public byte[] clang(List<String> arguments, String input, Culprit author) throws CompileFailure, IOException {
        return clangWithLog(arguments, input, author).output();
    }

    /** Does the same, and keeps the warnings. */
    public Result clangWithLog(List<String> arguments, String input, Culprit author)
            throws CompileFailure, IOException {
        return clang(arguments, input.getBytes(UTF_8), author, ResourceLimits.standard(arguments));
    }

    /** Runs clang on a user's input, within limits of the caller's own. */
    public byte[] clang(List<String> arguments, byte[] input, ResourceLimits limits)
            throws CompileFailure, IOException {
        return clang(arguments, input, Culprit.SOURCE, limits).output();
    }

    private Result clang(List<String> arguments, byte[] input, Culprit author, ResourceLimits limits)
            throws CompileFailure, IOException {
        List<String> all = new ArrayList<>(arguments);
        all.addAll(List.of("-o", "-", "-"));
        try {
            return run(toolchain.clang(), (_, _) -> all, input, author, limits);
        } catch (BackendFailure e) {
            throw new CompileFailure(Culprit.COMPILER, String.valueOf(e.getMessage()));
        }
    }

    /** Links an object file, and any that the arguments name, into a shared library. */
    public byte[] link(List<String> arguments, byte[] object) throws CompileFailure, IOException {
        OperatingSystem system = toolchain.platform().system();
        List<String> all = new ArrayList<>(system.linkerOptions());
        all.addAll(arguments);
        for (String name : system.libraryStubs()) {
            String stub = Resource.text(OperatingSystem.class, name);
            String place = "stubs/" + ArtifactCache.key(List.of(stub)) + "-" + name;
            all.add(toolchain.cache().install(place, stub.getBytes(UTF_8)).toString());
        }
        Arguments withFiles =
                (in, out) -> Stream.concat(all.stream(), Stream.of("--threads=1", "-o", out.toString(), in.toString()))
                        .toList();
        try {
            return run(toolchain.linker(), withFiles, object, Culprit.COMPILER, ResourceLimits.standard(all))
                    .output();
        } catch (BackendFailure e) {
            throw new CompileFailure(Culprit.COMPILER, String.valueOf(e.getMessage()));
        }
    }

    private Result run(Path program, Arguments arguments, byte[] input, Culprit author, ResourceLimits limits)
            throws CompileFailure, IOException {
        // Files instead of pipes: nothing can block, and no thread is needed to drain them.
        try (ScratchFile in = toolchain.cache().newScratchFile();
                ScratchFile out = toolchain.cache().newScratchFile();
                ScratchFile log = toolchain.cache().newScratchFile()) {
            Files.write(in.path(), input);
            ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(arguments.of(in.path(), out.path())))
                    .directory(in.path().resolveSibling(".").toFile())
                    .redirectInput(in.path().toFile())
                    .redirectOutput(out.path().toFile())
                    .redirectError(log.path().toFile());
            builder.command().addFirst(program.toString());
            isolate(builder.environment(), program);
            int status = await(builder, limits, in.path(), out.path(), log.path());
            String text = new String(Files.readAllBytes(log.path()), UTF_8);
            if (status == 0) {
                return new Result(Files.readAllBytes(out.path()), text);
            }
            if (status == DIAGNOSED && author == Culprit.SOURCE && text.contains("error: ")) {
                throw new CompileFailure(Culprit.SOURCE, text);
            }
            throw new CompileFailure(Culprit.COMPILER, crash(program, status, text));
        }
    }

    /** The same crash gives the same words, so that it can be recognised while its source is reduced. */
    private static String crash(Path program, int status, String log) {
        String signal = SIGNALS.get(status - SIGNALLED);
        return program.getFileName() + " failed with exit status " + status
                + (signal == null ? "" : " (" + signal + ")") + ".\n"
                + VARYING.matcher(log).replaceAll("");
    }

    /** Clang reads many variables, none of which is part of a cache key. Some systems need this one for libstdc++. */
    private static void isolate(Map<String, String> environment, Path program) {
        String libraries = environment.getOrDefault("LD_LIBRARY_PATH", "");
        environment.clear();
        if (!libraries.isEmpty()) {
            environment.put("LD_LIBRARY_PATH", program.getParent() + ":" + libraries);
        }
    }

    private int await(ProcessBuilder builder, ResourceLimits limits, Path in, Path out, Path log)
            throws CompileFailure, IOException {
        try {
            CORES.acquire();
            try (Lifeline lifeline = new Lifeline(List.of(in, out, log))) {
                Process tool = builder.start();
                try {
                    lifeline.attach(tool);
                    limits.enforce(toolchain.host().system(), tool, out, log);
                    return tool.exitValue();
                } finally {
                    if (tool.isAlive()) {
                        tool.destroyForcibly().onExit().join();
                    }
                }
            } finally {
                CORES.release();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new CompileFailure(Culprit.COMPILER, "The compilation was interrupted.");
        }
    }
}
