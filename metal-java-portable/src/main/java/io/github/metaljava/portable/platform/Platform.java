package io.github.metaljava.portable.platform;

import io.github.metaljava.internal.spi.BackendFailure;
import java.util.List;

/** A machine for which there is a clang to unpack. */
public enum Platform {
    LINUX_X86_64("linux-x86_64", "x86_64-unknown-linux-gnu"),
    LINUX_ARM64("linux-arm64", "aarch64-unknown-linux-gnu"),
    MACOS_X86_64("macosx-x86_64", "x86_64-apple-macos" + MacOs.TARGET),
    MACOS_ARM64("macosx-arm64", "arm64-apple-macos" + MacOs.TARGET);

    private final String classifier;
    private final String triple;

    Platform(String classifier, String triple) {
        this.classifier = classifier;
        this.triple = triple;
    }

    /** Returns the platform of this JVM. */
    public static Platform current() throws BackendFailure {
        return of(
                System.getProperty("os.name", ""),
                System.getProperty("os.version", ""),
                System.getProperty("os.arch", ""));
    }

    static Platform of(String system, String version, String architecture) throws BackendFailure {
        if (system.equals("Mac OS X")) {
            MacOs.requireRecent(version);
        }
        return switch (system + "/" + architecture) {
            case "Linux/amd64" -> LINUX_X86_64;
            case "Linux/aarch64" -> LINUX_ARM64;
            case "Mac OS X/x86_64" -> MACOS_X86_64;
            case "Mac OS X/aarch64" -> MACOS_ARM64;
            default ->
                throw new BackendFailure("There is no CPU device on " + system + " (" + architecture
                        + "): it needs Linux or macOS, on x86-64 or arm64.");
        };
    }

    public OperatingSystem system() {
        return switch (this) {
            case LINUX_X86_64, LINUX_ARM64 -> new Linux();
            case MACOS_X86_64 -> new MacOs("x86_64");
            case MACOS_ARM64 -> new MacOs("arm64");
        };
    }

    /** Returns the Maven classifier of the jar with this platform's clang. */
    public String classifier() {
        return classifier;
    }

    /** Returns the value for clang's {@code --target}. */
    public String triple() {
        return triple;
    }

    /** Returns clang's options for this machine's processor. */
    public List<String> processorOptions() {
        return switch (this) {
            case LINUX_X86_64, MACOS_X86_64 -> List.of("-march=native");
            // Otherwise atomics call into libgcc.
            case LINUX_ARM64 -> List.of("-mcpu=native", "-mno-outline-atomics");
            // Every such Mac has these instructions. For a chip that is newer than itself, clang would have to guess.
            case MACOS_ARM64 -> List.of("-mcpu=apple-m1");
        };
    }

    /** Returns whether LLVM passes a half to its run-time conversions as an integer, and not as {@code _Float16}. */
    public boolean convertsHalvesAsIntegers() {
        return this == MACOS_X86_64;
    }
}
