package io.github.metaljava.maven;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.maven.plugin.MojoFailureException;

/** Finds a JDK that can run the generator, which Maven's own may be too old for. */
final class Jdks {
    private static final int NEEDED = 25;
    private static final Pattern VERSION = Pattern.compile("(?m)^JAVA_VERSION=\"(\\d{1,4})");

    /** Folders whose children are JDKs. Those that are not absolute lie in the user's home. */
    private static final List<String> USUAL_PLACES = List.of(
            "/usr/lib/jvm",
            "/usr/lib64/jvm",
            "/usr/java",
            "/opt/java",
            "/opt",
            "/Library/Java/JavaVirtualMachines",
            "/opt/homebrew/opt",
            "/usr/local/opt",
            "Library/Java/JavaVirtualMachines",
            ".sdkman/candidates/java",
            ".jdks",
            ".gradle/jdks",
            ".jbang/cache/jdks",
            ".asdf/installs/java",
            ".local/share/mise/installs/java");

    /** Where such a child has its home: plainly, in a macOS bundle, or as Homebrew has it. */
    private static final List<String> HOMES = List.of("", "Contents/Home", "libexec/openjdk.jdk/Contents/Home");

    private Jdks() {}

    /** Returns the {@code java} of a toolchain, of this JVM, of the environment or of a usual place. */
    static Path find(Stream<Path> toolchains) throws MojoFailureException {
        return choose(
                System.getProperty("os.name", ""),
                Stream.of(
                                toolchains,
                                Stream.of(Path.of(System.getProperty("java.home", ""))),
                                inEnvironment(System.getenv()),
                                inUsualPlaces(new File(System.getProperty("user.home", ""))))
                        .flatMap(homes -> homes)
                        .toList());
    }

    static Path choose(String system, List<Path> homes) throws MojoFailureException {
        if (!system.equals("Linux") && !system.startsWith("Mac")) {
            throw new MojoFailureException(
                    "Generating Java for kernels needs clang, which metal-java has for Linux and macOS, but not for %s. Build this module on one of those. On Windows, WSL will do."
                            .formatted(system));
        }
        return homes.stream()
                .filter(home -> version(home) >= NEEDED)
                .map(home -> home.resolve("bin/java"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new MojoFailureException(
                        "Generating Java for kernels needs JDK %s or later, and none was found. Maven runs on Java %s. Install one, and if it is in an unusual place, name it in JAVA_HOME or in ~/.m2/toolchains.xml."
                                .formatted(NEEDED, Runtime.version().feature())));
    }

    /** Takes variables such as JAVA_HOME, JAVA25_HOME and JAVA_HOME_25_X64, and the PATH. */
    static Stream<Path> inEnvironment(Map<String, String> variables) {
        Stream<File> named = variables.entrySet().stream()
                .filter(variable -> variable.getKey().matches("JAVA\\d*_HOME.*"))
                .sorted(Map.Entry.comparingByKey())
                .map(variable -> new File(variable.getValue()));
        Stream<File> onPath = Stream.of(variables.getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(folder -> new File(folder, "java"))
                .flatMap(Jdks::homeOf);
        return existing(Stream.concat(named, onPath));
    }

    private static Stream<File> homeOf(File java) {
        try {
            return Stream.ofNullable(java.getCanonicalFile().getParentFile()).map(bin -> new File(bin, ".."));
        } catch (IOException e) {
            return Stream.empty();
        }
    }

    static Stream<Path> inUsualPlaces(File userHome) {
        return existing(USUAL_PLACES.stream()
                .map(place -> place.startsWith("/") ? new File(place) : new File(userHome, place))
                .flatMap(place ->
                        Stream.ofNullable(place.listFiles()).flatMap(Stream::of).sorted(Comparator.reverseOrder()))
                .flatMap(child -> HOMES.stream().map(home -> new File(child, home))));
    }

    /** Unlike a path, a file takes a name that the locale cannot encode, and then just does not exist. */
    private static Stream<Path> existing(Stream<File> homes) {
        return homes.filter(home -> new File(home, "release").isFile())
                .map(home -> home.toPath().normalize());
    }

    private static int version(Path home) {
        try {
            Matcher version = VERSION.matcher(Files.readString(home.resolve("release"), StandardCharsets.ISO_8859_1));
            return version.find() ? Integer.parseInt(version.group(1)) : 0;
        } catch (IOException e) {
            return 0;
        }
    }
}
