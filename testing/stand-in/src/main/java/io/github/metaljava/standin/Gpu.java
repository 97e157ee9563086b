package io.github.metaljava.standin;

import java.io.Serializable;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A GPU to imitate. Families and thread limits follow what other bindings encode. Memory sizes differ from Mac to Mac,
 * and these are examples.
 *
 * @param families the ends of {@code MTLGPUFamily} names, such as {@code Apple7}
 * @param maxThreadsPerGroup the device's limit, for each side and for their product
 * @param maxPipelineThreads the limit that each pipeline reports, which may be below or above the device's
 * @param constantAlignment what an offset into the constant address space must be a multiple of
 */
public record Gpu(
        String name,
        Set<String> families,
        boolean unifiedMemory,
        long maxBufferBytes,
        long workingSetBytes,
        int maxThreadsPerGroup,
        int maxPipelineThreads,
        int maxThreadgroupMemoryBytes,
        int constantAlignment,
        Set<Feature> features)
        implements Serializable {
    private static final long GIB = 1L << 30;

    /** What a GPU has or lacks, whatever its families. The order is that of {@code control/settings.h}. */
    public enum Feature {
        HEAPS,
        PLACEMENT_HEAPS,
        /** Without it, a no-copy buffer comes back with a length of 0. */
        NO_COPY_BUFFERS,
        READ_WRITE_TEXTURES_TIER_1,
        READ_WRITE_TEXTURES_TIER_2,
        FLOAT32_FILTERING,
        ARGUMENT_BUFFERS_TIER_2,
        PERFORMANCE_SHADERS
    }

    public Gpu {
        features = Set.copyOf(features);
        families = Set.copyOf(families);
    }

    /** Returns an Apple7 GPU, the family of the M1. It admits to Metal4 from macOS 26 on. */
    public static Gpu appleSilicon() {
        String families =
                "Apple1 Apple2 Apple3 Apple4 Apple5 Apple6 Apple7 Mac1 Mac2 Common1 Common2 Common3 Metal3 Metal4";
        return new Gpu(
                "Stand-in Apple GPU",
                words(families),
                true,
                8 * GIB,
                10 * GIB,
                1024,
                1024,
                32768,
                4,
                EnumSet.allOf(Feature.class));
    }

    /**
     * Returns the GPU of an Intel Mac, whether Intel's or AMD's. Its constant alignment is the lower of the two that
     * sources give, 32 and 256.
     */
    public static Gpu intelOrAmd() {
        String families = "Mac1 Mac2 Common1 Common2 Common3 Metal3";
        return new Gpu(
                "Stand-in Mac2 GPU",
                words(families),
                false,
                2 * GIB,
                4 * GIB,
                1024,
                1024,
                32768,
                32,
                EnumSet.complementOf(EnumSet.of(Feature.READ_WRITE_TEXTURES_TIER_2)));
    }

    /** Returns the GPU of a macOS virtual machine, which reports no family above Apple5. */
    public static Gpu paravirtual() {
        String families = "Apple1 Apple2 Apple3 Apple4 Apple5 Common1 Common2 Common3";
        return new Gpu(
                "Stand-in Paravirtual device",
                words(families),
                true,
                3 * GIB,
                5_010_800_000L,
                1024,
                1024,
                32768,
                4,
                Set.of(Feature.READ_WRITE_TEXTURES_TIER_1));
    }

    /** Returns the GPU of a virtual machine on an Intel Mac. */
    public static Gpu paravirtualOnIntel() {
        return intelOrAmd()
                .withName("Stand-in Paravirtualized Graphics Device")
                .withFamilies("Mac1", "Common1", "Common2")
                .withFeatures(paravirtual().features.stream());
    }

    private static Set<String> words(String text) {
        return Set.of(text.split(" ", -1));
    }

    public Gpu withName(String value) {
        return new Gpu(
                value,
                families,
                unifiedMemory,
                maxBufferBytes,
                workingSetBytes,
                maxThreadsPerGroup,
                maxPipelineThreads,
                maxThreadgroupMemoryBytes,
                constantAlignment,
                features);
    }

    public Gpu withFamilies(String... values) {
        return new Gpu(
                name,
                Set.of(values),
                unifiedMemory,
                maxBufferBytes,
                workingSetBytes,
                maxThreadsPerGroup,
                maxPipelineThreads,
                maxThreadgroupMemoryBytes,
                constantAlignment,
                features);
    }

    public Gpu withMaxBufferBytes(long value) {
        return new Gpu(
                name,
                families,
                unifiedMemory,
                value,
                workingSetBytes,
                maxThreadsPerGroup,
                maxPipelineThreads,
                maxThreadgroupMemoryBytes,
                constantAlignment,
                features);
    }

    public Gpu withWorkingSetBytes(long value) {
        return new Gpu(
                name,
                families,
                unifiedMemory,
                maxBufferBytes,
                value,
                maxThreadsPerGroup,
                maxPipelineThreads,
                maxThreadgroupMemoryBytes,
                constantAlignment,
                features);
    }

    public Gpu withMaxThreadsPerGroup(int value) {
        return new Gpu(
                name,
                families,
                unifiedMemory,
                maxBufferBytes,
                workingSetBytes,
                value,
                maxPipelineThreads,
                maxThreadgroupMemoryBytes,
                constantAlignment,
                features);
    }

    public Gpu withMaxPipelineThreads(int value) {
        return new Gpu(
                name,
                families,
                unifiedMemory,
                maxBufferBytes,
                workingSetBytes,
                maxThreadsPerGroup,
                value,
                maxThreadgroupMemoryBytes,
                constantAlignment,
                features);
    }

    public Gpu withMaxThreadgroupMemoryBytes(int value) {
        return new Gpu(
                name,
                families,
                unifiedMemory,
                maxBufferBytes,
                workingSetBytes,
                maxThreadsPerGroup,
                maxPipelineThreads,
                value,
                constantAlignment,
                features);
    }

    public Gpu with(Feature feature) {
        return withFeatures(Stream.concat(features.stream(), Stream.of(feature)));
    }

    public Gpu without(Feature feature) {
        return withFeatures(features.stream().filter(other -> other != feature));
    }

    private Gpu withFeatures(Stream<Feature> values) {
        return new Gpu(
                name,
                families,
                unifiedMemory,
                maxBufferBytes,
                workingSetBytes,
                maxThreadsPerGroup,
                maxPipelineThreads,
                maxThreadgroupMemoryBytes,
                constantAlignment,
                values.collect(Collectors.toSet()));
    }
}
