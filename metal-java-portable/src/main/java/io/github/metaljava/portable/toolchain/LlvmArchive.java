package io.github.metaljava.portable.toolchain;

import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.FileNames;
import io.github.metaljava.portable.platform.Platform;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.FindException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.util.Optional;

/** The programs in the {@code org.bytedeco:llvm} jar, wherever the application has put that jar. */
final class LlvmArchive {
    static final String VERSION = "20.1.7-1.5.12";

    private final String folderUrl;

    private LlvmArchive(String clangUrl) {
        this.folderUrl = clangUrl.substring(0, clangUrl.lastIndexOf('/') + 1);
    }

    static LlvmArchive find(Platform platform) throws BackendFailure {
        String clang = "org/bytedeco/llvm/" + platform.classifier() + "/clang";
        ClassLoader loader = LlvmArchive.class.getClassLoader();
        URL visible = loader == null ? ClassLoader.getSystemResource(clang) : loader.getResource(clang);
        if (visible != null) {
            return new LlvmArchive(visible.toString());
        }
        String module = "org.bytedeco.llvm." + platform.classifier().replace('-', '.');
        return unresolvedModule(module)
                .map(jar -> new LlvmArchive("jar:" + jar + "!/" + clang))
                .orElseThrow(
                        () -> new BackendFailure("Compiling kernels needs clang, which is on neither the class path"
                                + " nor the module path. Add the dependency org.bytedeco:llvm:" + VERSION
                                + " with the classifier " + platform.classifier() + "."));
    }

    /** A module descriptor cannot require a module whose name depends on the platform, so nothing has resolved it. */
    private static Optional<URI> unresolvedModule(String name) throws BackendFailure {
        Exception unreadable = null;
        for (String entry : System.getProperty("jdk.module.path", "").split(File.pathSeparator, -1)) {
            try {
                Optional<ModuleReference> module = entry.isEmpty()
                        ? Optional.empty()
                        : ModuleFinder.of(FileNames.parse(entry)).find(name);
                if (module.isPresent()) {
                    return module.get().location();
                }
            } catch (FindException | IOException e) {
                unreadable = e;
            }
        }
        if (unreadable != null) {
            throw new BackendFailure("The module path could not be searched for clang: " + unreadable, unreadable);
        }
        return Optional.empty();
    }

    InputStream open(String file) throws IOException {
        URLConnection connection = URI.create(folderUrl + file).toURL().openConnection();
        // A cached connection would keep the jar open for the life of the JVM.
        connection.setUseCaches(false);
        return connection.getInputStream();
    }
}
