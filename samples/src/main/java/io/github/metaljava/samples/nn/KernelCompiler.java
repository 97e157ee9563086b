package io.github.metaljava.samples.nn;

import io.github.metaljava.CompileOptions;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceFeature;
import io.github.metaljava.Library;
import io.github.metaljava.MathMode;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Compiles the kernels of this package for one device, leaving out what that device cannot run. */
public final class KernelCompiler {
    private final Device device;
    private final CompileOptions options;
    private final Predicate<DeviceFeature> features;

    public KernelCompiler(Device device) {
        this(device, CompileOptions.defaults());
    }

    /** The math mode of the options is ignored, since the kernels rely on infinities. */
    public KernelCompiler(Device device, CompileOptions options) {
        this(device, options, device.info()::supports);
    }

    KernelCompiler(Device device, CompileOptions options, Predicate<DeviceFeature> features) {
        this.device = device;
        this.options = options.withMathMode(MathMode.SAFE);
        this.features = features;
    }

    boolean supports(DeviceFeature feature) {
        return features.test(feature);
    }

    /** Loads a generated interface. */
    <T> T load(BiFunction<Device, CompileOptions, T> loader) {
        return loader.apply(device, options);
    }

    /**
     * Macros choose between forms, and not function constants, so a GPU's compiler never sees what it lacks. The build
     * cannot infer extents for macros that it does not know, so these kernels have interfaces that declare them.
     */
    <T> T bind(String file, Class<T> kernel, Map<String, ?> macros) {
        CompileOptions all = options;
        for (Map.Entry<String, ?> macro : new TreeMap<>(macros).entrySet()) {
            all = all.withMacro(macro.getKey(), String.valueOf(macro.getValue()));
        }
        try (Library library = device.compileResource(KernelCompiler.class.getResource(file), all)) {
            return library.bind(kernel, MethodHandles.lookup());
        }
    }
}
