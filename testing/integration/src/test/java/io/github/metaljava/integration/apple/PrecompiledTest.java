package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest.Checks;
import io.github.metaljava.standin.Fault;
import io.github.metaljava.standin.Metallib;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class PrecompiledTest extends BackendFixture {
    private static final Metallib FILE = Metallib.of(PREAMBLE + SAXPY, "saxpy");

    @Test
    void aLoadedLibraryRunsAfterItsBytesAreGone() throws Exception {
        byte[] bytes = FILE.toBytes();
        BackendLibrary library = own(device().load(bytes, Checks.STANDARD));
        Arrays.fill(bytes, (byte) 0);
        assertEquals(List.of("saxpy"), library.kernelNames());
        BackendBuffer y = floats(1, 1);
        run(saxpy(own(library.newPipeline("saxpy", List.of())), 2, floats(3, 4), y));
        assertArrayEquals(new float[] {7, 9}, read(y));
    }

    @Test
    void aLoadThatGivesNilFailsAndLeaksNoData() {
        standIn.inject(Fault.LIBRARY_WITHOUT_ERROR);
        assertEquals(
                CompileFailure.Culprit.COMPILER,
                assertThrows(CompileFailure.class, () -> device().load(FILE.toBytes(), Checks.STANDARD))
                        .culprit());
    }
}
