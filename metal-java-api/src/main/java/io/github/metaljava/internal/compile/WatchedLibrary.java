package io.github.metaljava.internal.compile;

import io.github.metaljava.internal.context.DeviceContext;
import io.github.metaljava.internal.isolation.IsolatedCompile;
import io.github.metaljava.internal.lifetime.Owner;
import io.github.metaljava.internal.msl.ConstantValue;
import io.github.metaljava.internal.msl.FunctionConstant;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.CompileRequest.Checks;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A backend's library, whose every compilation has the time limit and the isolation that its options ask for. */
final class WatchedLibrary implements BackendLibrary {
    private final CompileWatchdog watchdog;
    private final @Nullable IsolatedCompile isolated;
    private final BackendLibrary library;
    private final Owner owner;
    private final Map<String, List<FunctionConstant>> constants = new ConcurrentHashMap<>();

    private WatchedLibrary(
            CompileWatchdog watchdog,
            @Nullable IsolatedCompile isolated,
            DeviceContext.CompilerTask<BackendLibrary> making)
            throws CompileFailure {
        if (isolated != null) {
            watchdog.tryFirst(isolated);
        }
        Owner device = watchdog.context().registry.root();
        this.watchdog = watchdog;
        this.isolated = isolated;
        this.library = watchdog.inTime(device, making, BackendLibrary::release);
        this.owner = device.newChild(library::release);
    }

    /** The caller must hold a use of the device. */
    static BackendLibrary compile(CompileWatchdog watchdog, CompileRequest request) throws CompileFailure {
        return new WatchedLibrary(
                watchdog,
                watchdog.isolates() ? IsolatedCompile.ofSource(request) : null,
                () -> watchdog.context().backend.compile(request));
    }

    /** The caller must hold a use of the device. */
    static BackendLibrary load(CompileWatchdog watchdog, byte[] metallib, Checks checks) throws CompileFailure {
        return new WatchedLibrary(
                watchdog,
                watchdog.isolates() ? IsolatedCompile.ofMetallib(metallib) : null,
                () -> watchdog.context().backend.load(metallib, checks));
    }

    @Override
    public String warnings() {
        return library.warnings();
    }

    @Override
    public List<String> kernelNames() {
        return library.kernelNames();
    }

    @Override
    public List<FunctionConstant> functionConstants(String kernel) throws CompileFailure {
        List<FunctionConstant> known = constants.get(kernel);
        if (known == null) {
            known = watchdog.inTime(owner, () -> library.functionConstants(kernel), _ -> {});
            constants.put(kernel, known);
        }
        return known;
    }

    @Override
    public BackendPipeline newPipeline(String kernel, List<ConstantValue> values) throws CompileFailure {
        if (isolated != null) {
            watchdog.tryFirst(isolated.thenPipeline(kernel, values));
        }
        return watchdog.inTime(owner, () -> library.newPipeline(kernel, values), BackendPipeline::release);
    }

    @Override
    public void setLabel(String label) {
        library.setLabel(label);
    }

    @Override
    public void release() {
        owner.close();
    }
}
