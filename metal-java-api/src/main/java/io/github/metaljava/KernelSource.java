package io.github.metaljava;

import io.github.metaljava.internal.compile.PackagedSource;
import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.typed.KernelInterface;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.Objects;

/**
 * The files and options that an interface was generated from. Generated code fills one in and loads it; other code has no
 * need to. It is for one thread.
 */
public final class KernelSource {
    private final MethodHandles.Lookup lookup;
    private final PackagedSource files;
    private final CompileOptions built;

    private KernelSource(MethodHandles.Lookup lookup, CompileOptions built) {
        this.lookup = lookup;
        this.files = new PackagedSource(lookup);
        this.built = built;
    }

    /**
     * {@return a source with no files yet} The first that is added is the one to compile.
     *
     * @param lookup {@link MethodHandles#lookup()}, called in the interface, which reaches its module's resources
     * @param built the macros and the language version of the build
     */
    public static KernelSource of(MethodHandles.Lookup lookup, CompileOptions built) {
        return new KernelSource(Objects.requireNonNull(lookup, "lookup"), Objects.requireNonNull(built, "built"));
    }

    /**
     * Adds a file that is a resource.
     *
     * @param name its path from the root of the resources
     * @param sha256 the hash of its text in hexadecimal, with LF line ends and no byte order mark
     */
    public void addResource(String name, String sha256) {
        files.addResource(Objects.requireNonNull(name, "name"), Objects.requireNonNull(sha256, "sha256"));
    }

    /**
     * Adds a header that is no resource.
     *
     * @param name what diagnostics call it
     * @param text its text, in as many parts as a class file needs
     */
    public void addText(String name, String... text) {
        files.addText(Objects.requireNonNull(name, "name"), String.join("", text));
    }

    /**
     * Says which file an {@code #include} found. Headers are looked for nowhere else.
     *
     * @param from the name of the file that has the directive
     * @param operand what follows {@code #include}, with its quotes or angle brackets
     * @param found the name of the header
     */
    public void addInclude(String from, String operand, String found) {
        files.addInclude(
                Objects.requireNonNull(from, "from"),
                Objects.requireNonNull(operand, "operand"),
                Objects.requireNonNull(found, "found"));
    }

    /**
     * Compiles the files, and implements the interface as {@link Library#bind(Class)} does, except that a kernel's pipeline
     * is built when it is first needed. A method that takes one value and returns the interface sets the function constant
     * of its {@link MslName}.
     *
     * @param <T> the interface
     * @param device the device
     * @param kernels the interface's class
     * @param options the caller's options. Their macros and language version replace the build's, and if that changes any,
     *     the inferred extents no longer hold and are ignored
     * @return an implementation that any number of threads may share
     * @throws ValidationException if a resource is missing, or has changed since the interface was generated
     * @throws CompileException if the source does not compile
     * @throws UncheckedIOException if a resource cannot be read
     * @metal {@link Device#compile(String, CompileOptions)}
     * @rule kernel-interface-mismatch {@link Device#compile(String, CompileOptions)}
     */
    public <T> T load(Device device, Class<T> kernels, CompileOptions options) {
        Objects.requireNonNull(device, "device");
        Objects.requireNonNull(kernels, "kernels");
        CompileOptions all = withBuilt(Objects.requireNonNull(options, "options"));
        boolean asBuilt = all.macros.equals(built.macros) && Objects.equals(all.language, built.language);
        Library library = device.compile(files.open(), all);
        return new KernelInterface<>(library, kernels, lookup, ComputePipeline::new, asBuilt).bindOnDemand();
    }

    private CompileOptions withBuilt(CompileOptions options) {
        CompileOptions all = options;
        for (Map.Entry<String, String> macro : built.macros.entrySet()) {
            if (!options.macros.containsKey(macro.getKey())) {
                all = all.withMacro(macro.getKey(), macro.getValue());
            }
        }
        MslVersion language = built.language;
        return language == null || options.language != null
                ? all
                : all.withLanguageVersion(language.major(), language.minor());
    }
}
