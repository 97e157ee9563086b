import io.github.metaljava.internal.spi.Backend;
import io.github.metaljava.portable.cpu.CpuBackend;
import io.github.metaljava.portable.cuda.CudaBackend;
import org.jspecify.annotations.NullMarked;

/** Runs Metal kernels without a Mac. It has no API of its own: its devices appear in {@code Metal.devices()}. */
@NullMarked
module io.github.metaljava.portable {
    requires io.github.metaljava;
    requires static org.jspecify;

    provides Backend with
            CpuBackend,
            CudaBackend;
}
