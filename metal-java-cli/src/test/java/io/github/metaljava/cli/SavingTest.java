package io.github.metaljava.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.Batch;
import io.github.metaljava.CommandBuffer;
import io.github.metaljava.CommandQueue;
import io.github.metaljava.CompileException;
import io.github.metaljava.ComputeEncoder;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.DeviceFaultException;
import io.github.metaljava.Event;
import io.github.metaljava.Grid;
import io.github.metaljava.Metal;
import io.github.metaljava.MetalException;
import io.github.metaljava.ReproducerFile;
import io.github.metaljava.Storage;
import io.github.metaljava.Submission;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** What goes into a reproducer, and when. */
class SavingTest extends OnCpu {
    @AfterEach
    void clearProperties() {
        System.clearProperty("metal.reproducers");
        System.clearProperty("metal.reproducers.data");
    }

    @Test
    void inputsAreThoseThatTheWorkMeetsAndLaterWorkKeepsItsPlace() throws IOException {
        ComputePipeline amplify = amplify();
        DeviceBuffer.OfFloat x = device.floatsOf(0);
        Event start = device.newEvent();
        Event done = device.newEvent();
        CommandQueue queue = device.newQueue();
        Path file = folder.resolve("held.repro.zip");

        CommandBuffer before = queue.newCommandBuffer();
        before.waitForEvent(start, 1);
        amplify(before, amplify, x).commit();
        amplify(queue.newCommandBuffer(), amplify, x).commit(ReproducerFile.at(file));
        CommandBuffer after = amplify(queue.newCommandBuffer(), amplify, x);
        after.signalEvent(done, 1);
        after.commit();
        CommandBuffer elsewhere = device.newQueue().newCommandBuffer();
        elsewhere.waitForEvent(done, 1);
        amplify(elsewhere, amplify, x).commit();
        x.set(0, 1);
        start.signal(1);

        assertEquals(81, x.get(0));
        assertArrayEquals(new float[] {3}, Zips.floats(file, "step-0/buffer-0.input"));
        assertArrayEquals(new float[] {9}, Zips.floats(file, "step-0/buffer-0.output"));
    }

    @Test
    void whatTheHostChangesInTheMiddleOfACommandBufferIsSaved() throws IOException {
        ComputePipeline amplify = amplify();
        DeviceBuffer.OfFloat x = device.floatsOf(1);
        Event event = device.newEvent();
        Path file = folder.resolve("two.repro.zip");
        CommandBuffer commands = amplify(device.newQueue().newCommandBuffer(), amplify, x);
        commands.signalEvent(event, 1);
        commands.waitForEvent(event, 2);
        Submission submission = amplify(commands, amplify, x).commit(ReproducerFile.at(file));

        assertTrue(event.await(1, Duration.ofMinutes(1)));
        Run.of("replay", file).exits(0).prints("The process there ended before the work did");
        x.set(0, 10);
        event.signal(2);
        submission.await();

        assertArrayEquals(new float[] {10}, Zips.floats(file, "step-1/buffer-0.input"));
        Run.of("replay", file).exits(0).prints("completed there", "All 8 bytes");
    }

    private static CommandBuffer amplify(CommandBuffer commands, ComputePipeline amplify, DeviceBuffer x) {
        try (ComputeEncoder encoder = commands.newComputeEncoder()) {
            encoder.setPipeline(amplify);
            encoder.setBuffer(0, x);
            encoder.setValue(1, 0f);
            encoder.dispatch(Grid.threads(1));
        }
        return commands;
    }

    @Test
    void onlyTheUsedPartIsSavedEvenIfItsBufferIsClosedMeanwhile() throws IOException {
        DeviceBuffer.OfFloat large = device.allocator(Storage.PRIVATE).newFloats(1 << 20);
        large.set(6400, 2);
        Event start = device.newEvent();
        Path file = folder.resolve("part.repro.zip");
        CommandBuffer commands = device.newQueue().newCommandBuffer();
        commands.waitForEvent(start, 1);
        Submission submission =
                amplify(commands, amplify(), large.slice(6400, 1)).commit(ReproducerFile.at(file));

        large.close();
        start.signal(1);
        submission.await();

        assertArrayEquals(new float[] {6}, Zips.floats(file, "step-0/buffer-0.output"));
        assertEquals(0, device.allocatedBytes());
    }

    @Test
    void dataCanBeLeftOut() throws IOException {
        Path file = folder.resolve("bare.repro.zip");
        Batch batch = device.newBatch();
        batch.dispatch(amplify(), Grid.threads(2), device.floatsOf(1, 2), 0f);
        batch.commit(ReproducerFile.at(file).withoutData()).await();

        assertEquals(
                Set.of("reproducer.json", "library-0.metal"), Zips.read(file).keySet());
        Run.of("replay", file).exits(0).prints("memory starts as zeros", "no output to compare");
        Run.of("inspect", file).exits(0).prints("Kernel amplify, with the constants [gain]", "0 bytes of input");
    }

    @Test
    void aPathThatWillNotDoIsRefusedBeforeAnythingIsCommitted() throws IOException {
        Path precious = write("thesis.zip", "years of work");
        DeviceBuffer.OfFloat x = device.floatsOf(1);
        Batch batch = device.newBatch();
        batch.dispatch(amplify(), Grid.threads(1), x, 0f);

        for (Path path : List.of(precious, folder, folder.resolve("no/such.zip"))) {
            UncheckedIOException e =
                    assertThrows(UncheckedIOException.class, () -> batch.commit(ReproducerFile.at(path)));
            Run.assertMentions(
                    e.getMessage(), path.toString(), Files.exists(path) ? "not replaced" : "there is no folder");
        }

        assertEquals("years of work", Files.readString(precious));
        batch.commit().await();
        assertEquals(3, x.get(0));
    }

    @Test
    void aFileThatCannotBeWrittenAfterAllDoesNotStopTheWork() throws IOException {
        Path gone = Files.createDirectory(folder.resolve("gone"));
        DeviceBuffer.OfFloat x = device.floatsOf(1);
        Event start = device.newEvent();
        CommandBuffer commands = device.newQueue().newCommandBuffer();
        commands.waitForEvent(start, 1);
        Submission submission = amplify(commands, amplify(), x).commit(ReproducerFile.at(gone.resolve("a.zip")));

        Files.delete(gone);
        start.signal(1);

        Run.assertMentions(
                assertThrows(UncheckedIOException.class, submission::await).getMessage(), "there is no folder");
        assertInstanceOf(UncheckedIOException.class, submission.toFuture().exceptionNow());
        assertEquals(3, x.get(0));
    }

    @Test
    void thePropertySavesEachFailureAndNothingElse() throws IOException {
        Path failures = folder.resolve("new/failures");
        System.setProperty("metal.reproducers", failures.toString());
        device.close();
        device = Metal.open("cpu");
        ComputePipeline amplify = amplify();
        DeviceBuffer.OfFloat x = device.floatsOf(1, 2);

        amplify.run(Grid.threads(2), x, 0f);
        assertFalse(Files.exists(failures));
        MetalException compile = assertThrows(CompileException.class, () -> device.compile("nonsense"));
        MetalException fault = assertThrows(DeviceFaultException.class, () -> amplify.run(Grid.threads(3), x, 0f));

        List<Path> files = filesIn(failures);
        assertEquals(2, files.size());
        Run.assertMentions(compile.getMessage(), "A reproducer is in " + files.get(0));
        Run.assertMentions(fault.getMessage(), "A reproducer is in " + files.get(1));
        assertArrayEquals(new float[] {3, 6}, Zips.floats(files.get(1), "step-0/buffer-0.input"));
        Run.of("replay", files.get(1)).exits(1).prints("It fails here");
    }

    @Test
    void thePropertyCanLeaveDataOutAndNeverHidesTheFailure() throws IOException {
        Path blocked = write("blocked", "");
        System.setProperty("metal.reproducers", blocked.toString());
        System.setProperty("metal.reproducers.data", "false");
        device.close();
        device = Metal.open("cpu");
        ComputePipeline amplify = amplify();
        Executable overrun = () -> amplify.run(Grid.threads(3), device.floatsOf(1), 0f);

        Run.assertMentions(
                assertThrows(DeviceFaultException.class, overrun).getMessage(),
                "out of bounds",
                "Cannot save the reproducer");
        Files.delete(blocked);
        assertThrows(DeviceFaultException.class, overrun);

        assertEquals(
                Set.of("reproducer.json", "library-0.metal"),
                Zips.read(filesIn(blocked).getFirst()).keySet());
    }
}
