package io.github.metaljava.integration.conformance;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.Metal;
import io.github.metaljava.conformance.FreshDevice;
import io.github.metaljava.standin.Profile;
import io.github.metaljava.standin.StandIn;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Skips a run that this machine cannot make, and audits the stand-in after each test. JUnit finds it as a service, which
 * puts it outside {@link FreshDevice}: it acts before the device opens and after it has closed.
 */
public final class DeviceUnderTest implements ExecutionCondition, BeforeEachCallback, AfterEachCallback {
    /** The configuration parameter that puts a run on the stand-in, and names the Mac to imitate. */
    static final String PROFILE = "metal.conformance.profile";

    /** Only a test that leaks waits this long. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final Map<String, Profile> PROFILES = Map.of(
            "appleSilicon",
            Profile.appleSilicon(),
            "intelOrAmd",
            Profile.intelOrAmd(),
            "paravirtual",
            Profile.paravirtual());

    public DeviceUnderTest() {}

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return whyNotHere(context::getConfigurationParameter)
                .map(ConditionEvaluationResult::disabled)
                .orElseGet(() -> ConditionEvaluationResult.enabled("This machine has the device"));
    }

    /** Takes the configuration parameters of a run, by their keys. */
    static Optional<String> whyNotHere(Function<String, Optional<String>> parameters) {
        String id = parameters.apply(FreshDevice.DEVICE_ID).orElseThrow();
        if (id.equals("cuda")) {
            boolean present =
                    Metal.devices().stream().anyMatch(device -> device.id().equals(id));
            return present ? Optional.empty() : Optional.of("This machine has no NVIDIA GPU");
        }
        boolean realGpu = id.equals("apple") && parameters.apply(PROFILE).isEmpty();
        if (OS.MAC.isCurrentOs()) {
            return realGpu || id.equals("cpu") ? Optional.empty() : Optional.of("The stand-in needs Linux");
        }
        return realGpu ? Optional.of("This is not a Mac") : StandIn.whyUnavailable();
    }

    private static Optional<Profile> profile(ExtensionContext context) {
        return context.getConfigurationParameter(PROFILE).map(name -> Objects.requireNonNull(PROFILES.get(name), name));
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        profile(context).ifPresent(profile -> {
            StandIn standIn = StandIn.install();
            standIn.reset();
            standIn.use(profile);
        });
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (profile(context).isPresent()) {
            audit(StandIn.install());
        }
    }

    static void audit(StandIn standIn) {
        try {
            assertAll(
                    () -> assertEquals(List.of(), standIn.takeViolations(), "Calls that Metal would not survive"),
                    () -> assertEquals(Map.of(), settledObjects(standIn), "Native objects left alive"),
                    () -> assertEquals(List.of(), standIn.takeKernelFaults(), "Overruns that a GPU would hide"));
        } finally {
            standIn.reset();
        }
    }

    /** Metal holds a no-copy buffer, and through it the device, for a moment after its work. Another thread frees it. */
    private static Map<String, ?> settledObjects(StandIn standIn) {
        Set<String> mayLinger = Set.of("MTLBuffer", "MTLDevice", "NSAutoreleasePool");
        long start = System.nanoTime();
        Map<String, ?> alive = standIn.liveObjects();
        while (!alive.isEmpty()
                && mayLinger.containsAll(alive.keySet())
                && System.nanoTime() - start < PATIENCE.toNanos()) {
            LockSupport.parkNanos(1_000_000);
            alive = standIn.liveObjects();
        }
        return alive;
    }
}
