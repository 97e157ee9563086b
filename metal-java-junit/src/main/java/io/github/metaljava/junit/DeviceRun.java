package io.github.metaljava.junit;

import io.github.metaljava.Device;
import io.github.metaljava.DeviceInfo;
import io.github.metaljava.Metal;
import io.github.metaljava.internal.lifetime.Leak;
import io.github.metaljava.internal.tools.Internals;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;

/** One run of a test, with its device. */
final class DeviceRun
        implements TestTemplateInvocationContext, ParameterResolver, BeforeEachCallback, AfterEachCallback {
    /** The types that hold device memory. Libraries and pipelines are commonly left to their device. */
    private static final Set<String> COUNTED = Set.of("DeviceBuffer", "Texture", "Heap");

    private static final int MAX_TRACES = 10;

    private final DeviceInfo info;
    private final DeviceTest settings;

    /** Null if the class shares a device, or if nothing has asked for one. */
    private @Nullable Device device;

    /** What a shared device had before the test. */
    private Set<Leak> earlier = Set.of();

    DeviceRun(DeviceInfo info, DeviceTest settings) {
        this.info = info;
        this.settings = settings;
    }

    @Override
    public String getDisplayName(int invocationIndex) {
        return info.toString();
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
        return List.of(this);
    }

    static Device open(DeviceInfo info) {
        Device opened = Metal.open(info.id());
        Internals.get().checkThoroughly(opened);
        return opened;
    }

    /** A constructor gets no device, because nothing would close the device if the constructor threw. */
    static boolean takesDevice(ParameterContext parameter) {
        return parameter.getParameter().getType() == Device.class
                && parameter.getDeclaringExecutable() instanceof Method;
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return takesDevice(parameter) && SharedDevice.of(context).isEmpty();
    }

    @Override
    public synchronized void beforeEach(ExtensionContext context) {
        SharedDevice.of(context)
                .ifPresent(shared -> earlier = Set.copyOf(Internals.get().leaks(shared)));
    }

    @Override
    public synchronized Device resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (device == null) {
            device = open(info);
            if (settings.failOnLeak()) {
                Internals.get().trackLeaks(device);
            }
        }
        return device;
    }

    @Override
    public synchronized void afterEach(ExtensionContext context) {
        try (Device own = device) {
            Device used = SharedDevice.of(context).orElse(own);
            // A test that has failed or was aborted did not reach its own cleanup code.
            if (used != null
                    && settings.failOnLeak()
                    && context.getExecutionException().isEmpty()) {
                failOnLeaks(Internals.get().leaks(used).stream()
                        .filter(leak -> COUNTED.contains(leak.type()) && !earlier.contains(leak))
                        .toList());
            }
        }
    }

    private void failOnLeaks(List<Leak> leaks) {
        if (leaks.isEmpty()) {
            return;
        }
        Map<String, Long> places = leaks.stream()
                .collect(Collectors.groupingBy(
                        leak -> leak.type() + " made at " + place(leak), TreeMap::new, Collectors.counting()));
        StringBuilder message = new StringBuilder("The test left memory of %s unclosed:".formatted(info));
        places.forEach((place, count) ->
                message.append("\n  ").append(count).append(" x ").append(place));
        AssertionError failure = new AssertionError(message + "\nClose each, or set failOnLeak = false.");
        leaks.stream().limit(MAX_TRACES).forEach(leak -> failure.addSuppressed(leak.origin()));
        throw failure;
    }

    /** Returns the innermost stack frame in the user's code. */
    private static String place(Leak leak) {
        return Arrays.stream(leak.origin().getStackTrace())
                .filter(frame ->
                        !frame.getClassName().matches("io\\.github\\.metaljava\\.(internal\\..*|[^.]*)|java\\..*"))
                .findFirst()
                .map(StackTraceElement::toString)
                .orElse("an unknown place");
    }
}
