package io.github.metaljava;

import io.github.metaljava.internal.archive.Reproducer;
import io.github.metaljava.internal.compile.CompileSettings;
import io.github.metaljava.internal.layout.Layout;
import io.github.metaljava.internal.lifetime.Leak;
import io.github.metaljava.internal.msl.FunctionConstant;
import io.github.metaljava.internal.source.SourceFile;
import io.github.metaljava.internal.spi.CompileRequest.Checks;
import io.github.metaljava.internal.spi.TextureShape;
import io.github.metaljava.internal.tools.Internals;
import java.util.List;
import java.util.Optional;

/** Found by name, from {@link Internals#get()}. */
final class CoreInternals implements Internals {
    @Override
    public Reproducer reproducerOf(CompileException failure) {
        return failure.reproducer();
    }

    @Override
    public List<FunctionConstant> functionConstants(Library library, String kernel) {
        return library.functionConstants(kernel).stream()
                .map(constant -> constant.reflected)
                .toList();
    }

    @Override
    public Library compile(Device device, SourceFile file, CompileOptions options) {
        return device.compile(file, options);
    }

    @Override
    public CompileSettings settingsOf(Device device, CompileOptions options) {
        return options.settings(device.device);
    }

    @Override
    public Layout layoutOf(DataType type) {
        return type.layout;
    }

    @Override
    public Optional<TextureDescriptor> describe(TextureShape shape) {
        return PixelFormat.of(shape.format()).map(format -> TextureDescriptor.of(format, shape));
    }

    @Override
    public void trackLeaks(Device device) {
        device.context.registry.track();
    }

    @Override
    public void checkThoroughly(Device device) {
        device.context.defaultChecks = Checks.THOROUGH;
    }

    @Override
    public List<Leak> leaks(Device device) {
        return device.context.registry.leaks();
    }
}
