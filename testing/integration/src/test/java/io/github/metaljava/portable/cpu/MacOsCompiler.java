package io.github.metaljava.portable.cpu;

import io.github.metaljava.integration.macos.MachO;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.portable.codegen.HostKernel;
import io.github.metaljava.portable.platform.HostInfo;
import io.github.metaljava.portable.platform.Platform;
import io.github.metaljava.portable.toolchain.CacheFolder.ScratchFile;
import io.github.metaljava.portable.toolchain.ToolRunner;
import io.github.metaljava.portable.toolchain.Toolchain;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Builds each library for both kinds of Mac and checks it as dyld would. It returns the one for this machine's
 * processor, wrapped so that Linux can load it. So the code that runs is the code that a Mac would run.
 */
public final class MacOsCompiler extends NativeCompiler {
    private final Toolchain toolchain = Toolchain.ofUser();
    private final NativeCompiler arm64;
    private final NativeCompiler x86;
    private final AtomicInteger built = new AtomicInteger();
    private final Set<String> imports = new ConcurrentSkipListSet<>();

    @FunctionalInterface
    private interface Build {
        byte[] with(NativeCompiler compiler) throws CompileFailure, IOException;
    }

    MacOsCompiler() throws BackendFailure, IOException {
        super(Toolchain.ofUser(), HostInfo.current(), List.of());
        arm64 = new NativeCompiler(toolchain.targeting(Platform.MACOS_ARM64), HostInfo.current(), List.of());
        // This is what Rosetta offers. It lacks the most instructions, and so calls the most functions.
        x86 = new NativeCompiler(
                toolchain.targeting(Platform.MACOS_X86_64), HostInfo.current(), List.of("-march=x86-64-v2"));
    }

    /** Makes every CPU device of this JVM use a new instance. It must come before the first pipeline. */
    public static MacOsCompiler install() throws BackendFailure, IOException, ReflectiveOperationException {
        MacOsCompiler compiler = new MacOsCompiler();
        Field field = KernelCompiler.class.getDeclaredField("nativeCompiler");
        field.setAccessible(true);
        field.set(KernelCompiler.shared(HostInfo.current()), compiler);
        return compiler;
    }

    /** Returns how many libraries have passed, for each processor. */
    public int built() {
        return built.get();
    }

    public Set<String> imports() {
        return imports;
    }

    @Override
    byte[] kernel(HostKernel kernel, String called) throws CompileFailure, IOException {
        return buildBoth(compiler -> compiler.kernel(kernel, called));
    }

    @Override
    byte[] program(String source) throws CompileFailure, IOException {
        return buildBoth(compiler -> compiler.program(source));
    }

    private byte[] buildBoth(Build build) throws CompileFailure, IOException {
        byte[] forArm64 = check(build.with(arm64), Platform.MACOS_ARM64);
        byte[] forX86 = check(build.with(x86), Platform.MACOS_X86_64);
        built.incrementAndGet();
        return asElf(toolchain.platform() == Platform.LINUX_ARM64 ? forArm64 : forX86);
    }

    private byte[] check(byte[] library, Platform platform) {
        MachO file = new MachO(library);
        file.assertLoadable(platform);
        file.fixups().values().stream()
                .map(MachO.Fixup::symbol)
                .filter(symbol -> !symbol.isEmpty())
                .forEach(imports::add);
        return library;
    }

    /** Makes the whole file one section of an ELF library, with a relocation for each fixup. */
    private byte[] asElf(byte[] library) throws CompileFailure, IOException {
        MachO file = new MachO(library);
        MachO.Segment linkEdit = file.segments().getLast();
        try (ScratchFile image = toolchain.cache().newScratchFile()) {
            Files.write(image.path(), library);
            String copy = ".incbin \"" + image.path().getFileName() + "\", %s, %s\n";
            StringBuilder text = new StringBuilder(".section .image, \"awx\"\n.balign 4096\nimage:\n");
            int at = 0;
            for (Map.Entry<Integer, MachO.Fixup> each : file.fixups().entrySet()) {
                MachO.Fixup fixup = each.getValue();
                text.append(copy.formatted(at, each.getKey() - at))
                        .append(".quad %s + %s\n".formatted(onLinux(fixup.symbol()), fixup.offset()));
                at = each.getKey() + Long.BYTES;
            }
            text.append(copy.formatted(at, linkEdit.offset() - at))
                    .append(".zero " + (linkEdit.address() - linkEdit.offset()) + "\n");
            file.exports()
                    .forEach((symbol, address) ->
                            text.append(".globl %s\n%<s = image + %s\n".formatted(onLinux(symbol), address)));
            ToolRunner tools = new ToolRunner(toolchain);
            List<String> assemble = List.of("--target=" + toolchain.platform().triple(), "-xassembler", "-c");
            return tools.link(List.of(), tools.clang(assemble, text.toString(), Culprit.COMPILER));
        }
    }

    private static String onLinux(String symbol) {
        return switch (symbol) {
            case "" -> "image";
            case "___bzero" -> "bzero";
            default -> symbol.substring(1);
        };
    }
}
