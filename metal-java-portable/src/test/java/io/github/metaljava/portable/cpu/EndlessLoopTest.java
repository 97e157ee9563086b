package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.Batch;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceFaultException;
import io.github.metaljava.Grid;
import io.github.metaljava.Metal;
import io.github.metaljava.Submission;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.CompileRequest.Checks;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Isolated
class EndlessLoopTest extends Rig {
    private static final MetalFile ENDLESS = MetalFile.read("endless.metal");

    @AfterEach
    void restoreTheTimeLimit() {
        System.clearProperty(Watchdog.PROPERTY);
    }

    private BackendPipeline kernel(String name, Checks level) throws Exception {
        return pipeline(own(device.compile(ENDLESS.request("", level))), name);
    }

    @ParameterizedTest
    @CsvSource({
        "idle, STANDARD",
        "spin, NONE",
        "nested, STANDARD",
        "counted, NONE",
        "waiting, STANDARD",
        "tangled, NONE"
    })
    void theTimeLimitStopsALoopAndNamesIt(String name, Checks level) throws Exception {
        BackendPipeline kernel = kernel(name, level);
        System.setProperty(Watchdog.PROPERTY, "0.2");

        String report = fault(kernel, threads(64, 64), intsOf(0, 1, 0, 0));

        assertMentions(
                report,
                "Kernel '" + name + "' was in a loop when it was stopped at the time limit of 0.2 s",
                "of threadgroup (0, 0, 0)",
                "at " + ENDLESS.lineOf("loop: " + name).orElseThrow());
        System.clearProperty(Watchdog.PROPERTY);
        run(kernel, threads(64, 64), intsOf(1, 0, 0, 0));
    }

    @Test
    void aGridThatCouldNeverFinishIsStoppedToo() throws Exception {
        System.setProperty(Watchdog.PROPERTY, "0.1");

        assertMentions(
                fault(kernel("brief", Checks.BOUNDS), groups(1 << 30, 1 << 20, 1, 1, 1, 1), words(4)),
                "had threadgroups left to run",
                ENDLESS.lineOf("loop: brief").orElseThrow());
    }

    @Test
    void aLongLoopThatPausesToLookLosesNoRound() throws Exception {
        BackendPipeline sum = kernel("sum", Checks.NONE);
        System.setProperty(Watchdog.PROPERTY, "0");
        for (int rounds : new int[] {0, 1, 65535, 65536, 65537, 131072, 200_003}) {
            BackendBuffer numbers = intsOf(rounds, 0);
            run(sum, threads(1, 1), numbers);
            assertEquals(IntStream.range(0, rounds).map(k -> k * k ^ k).sum(), ints(numbers)[1]);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"soon", "-1", "NaN"})
    void aTimeLimitThatIsNoNumberOfSecondsIsNamed(String limit) throws Exception {
        System.setProperty(Watchdog.PROPERTY, limit);

        assertMentions(
                fault(kernel("brief", Checks.BOUNDS), threads(1, 1), words(4)),
                "-Dmetal.cpu.timeLimit is '" + limit + "'");
    }

    @Test
    void closingTheDeviceStopsALoopButLetsEarlierWorkEnd() {
        Device cpu = Metal.open("cpu");
        ComputePipeline idle = cpu.compile(ENDLESS.text()).pipeline("idle");
        List<Submission> submissions = new ArrayList<>();
        for (int flag : new int[] {1, 0}) {
            try (Batch batch = cpu.newBatch()) {
                batch.dispatch(idle, Grid.threads(1), cpu.intsOf(flag, 0, 0));
                submissions.add(batch.commit());
            }
        }

        cpu.close();

        submissions.getFirst().await();
        assertMentions(
                assertThrows(DeviceFaultException.class, submissions.getLast()::await)
                        .getMessage(),
                "Kernel 'idle' was in a loop",
                "after its device was closed");
    }

    @Test
    void hugeLocalsLiveOffTheStackAndLargerOnesAreRefused() throws Exception {
        String source = """
                kernel void k(device int* data) {
                    int big[%d];
                    big[data[0]] = 7;
                    data[1] = big[data[1]];
                }""";
        BackendBuffer data = intsOf(3_999_999, 3_999_999);

        run(pipeline(source.formatted(4_000_000)), threads(1, 1), data);

        assertEquals(7, ints(data)[1]);
        assertMentions(refusal(source.formatted(1 << 30)), "4294967296 bytes of memory for each thread");
    }

    @Test
    void callsThatMultiplyBeyondAnyUseAreStoppedAtTheTimeLimit() throws Exception {
        BackendPipeline kernel = pipeline("""
                template <int N> int twice(int x) { return twice<N - 1>(twice<N - 1>(x)); }
                template <> int twice<0>(int x) { return x * x + 1; }
                kernel void k(device int* data) { data[0] = twice<40>(data[0]); }""");
        System.setProperty(Watchdog.PROPERTY, "0.3");

        assertMentions(fault(kernel, threads(1, 1), words(1)), "time limit");
    }
}
