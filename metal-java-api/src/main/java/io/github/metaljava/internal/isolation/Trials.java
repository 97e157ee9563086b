package io.github.metaljava.internal.isolation;

import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.CompileFailure;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** The helpers of one device handle. A helper serves one trial after another for as long as they go well. */
public final class Trials implements AutoCloseable {
    /** Keeps a crowd of threads from becoming a crowd of JVMs. */
    private static final int MOST_HELPERS = 4;

    private final Class<?> main;
    private final String deviceId;
    private final BackendDevice device;
    private final ThreadFactory threads;
    private final Semaphore turns = new Semaphore(MOST_HELPERS, true);
    private final List<HelperProcess> idle = new ArrayList<>();
    private boolean closed;

    /**
     * Starts nothing yet.
     *
     * @param main a main class that gives {@link TrialServer} the device whose id is its argument
     */
    public Trials(Class<?> main, String deviceId, BackendDevice device, ThreadFactory threads) {
        this.main = main;
        this.deviceId = deviceId;
        this.device = device;
        this.threads = threads;
    }

    /** Tries an operation, unless it has passed before or the device needs no trials. The device must be open. */
    public Verdict run(Trial trial, Duration limit) throws InterruptedException {
        Optional<String> build = device.systemBuild();
        if (build.isEmpty()) {
            return new Verdict.Passed();
        }
        Passes passes = Passes.on(build.get(), device.description().name());
        if (passes.contains(trial)) {
            return new Verdict.Passed();
        }
        turns.acquire();
        try {
            Verdict verdict = inAnyHelper(trial, limit);
            if (verdict instanceof Verdict.Passed) {
                passes.add(trial);
            }
            return verdict;
        } finally {
            turns.release();
        }
    }

    private Verdict inAnyHelper(Trial trial, Duration limit) throws InterruptedException {
        List<String> properties = HelperCommand.properties();
        for (HelperProcess helper = takeIdle(trial); helper != null; helper = takeIdle(trial)) {
            if (!helper.properties.equals(properties)) {
                helper.close();
                continue;
            }
            Verdict verdict = use(helper, trial, limit);
            // One that was idle for long has ended by itself.
            if (!(verdict instanceof Verdict.Unavailable)) {
                return verdict;
            }
        }
        HelperProcess helper;
        try (HelperCommand command = new HelperCommand(main, device.getClass())) {
            helper = new HelperProcess(command.start(properties, deviceId), properties, threads);
            Verdict readiness = null;
            try {
                readiness = helper.awaitReady();
            } finally {
                if (!(readiness instanceof Verdict.Passed)) {
                    helper.close();
                }
            }
            if (readiness instanceof Verdict.Unavailable) {
                return readiness;
            }
        } catch (IOException e) {
            return new Verdict.Unavailable(String.valueOf(e.getMessage()));
        }
        return use(helper, trial, limit);
    }

    private Verdict use(HelperProcess helper, Trial trial, Duration limit) throws InterruptedException {
        boolean sound = false;
        try {
            Verdict verdict = helper.run(trial, limit);
            // A process that has lost its compiler service may never find it again.
            sound = verdict instanceof Verdict.Passed
                    || (verdict instanceof Verdict.Refused(CompileFailure failure)
                            && failure.culprit() == CompileFailure.Culprit.SOURCE);
            return verdict;
        } finally {
            if (!sound || !keep(helper)) {
                helper.close();
            }
        }
    }

    private synchronized @Nullable HelperProcess takeIdle(Trial trial) {
        HelperProcess chosen = idle.stream()
                .filter(helper -> helper.hasOpened(trial))
                .findFirst()
                .orElse(idle.isEmpty() ? null : idle.getLast());
        idle.remove(chosen);
        return chosen;
    }

    private synchronized boolean keep(HelperProcess helper) {
        return !closed && idle.add(helper);
    }

    /** Ends the idle helpers. A busy one ends with its trial. */
    @Override
    public void close() {
        List<HelperProcess> ending;
        synchronized (this) {
            closed = true;
            ending = List.copyOf(idle);
            idle.clear();
        }
        ending.forEach(HelperProcess::close);
    }
}
