import io.github.metaljava.internal.spi.Backend;
import org.jspecify.annotations.NullMarked;

/**
 * Typed, checked Metal compute. Start with the package {@link io.github.metaljava}.
 *
 * <p>The devices come from other modules, of which a program needs at least one: {@code io.github.metaljava.apple} for
 * a Mac's GPU, and {@code io.github.metaljava.portable} for the CPU and NVIDIA GPUs. Neither has an API of its
 * own.
 *
 * <p>Start Java with {@code --enable-native-access} for that module, or on the class path for {@code ALL-UNNAMED}.
 *
 * <h2 id="map">From Metal to Java</h2>
 *
 * These are all the classes, selectors and C functions that the Apple backend binds, with the Java that they serve.
 *
 * {@metalTables}
 */
@NullMarked
module io.github.metaljava {
    requires java.xml;
    requires static jdk.jfr;
    // Not transitive, or no module could be compiled against this one without JSpecify.
    requires static org.jspecify;

    exports io.github.metaljava;
    exports io.github.metaljava.internal.spi to
            io.github.metaljava.apple,
            io.github.metaljava.portable;
    exports io.github.metaljava.internal.command to
            io.github.metaljava.apple,
            io.github.metaljava.portable;
    exports io.github.metaljava.internal.msl to
            io.github.metaljava.apple,
            io.github.metaljava.portable;
    exports io.github.metaljava.internal.metallib to
            io.github.metaljava.portable;
    exports io.github.metaljava.internal.lifetime to
            io.github.metaljava.junit;
    exports io.github.metaljava.internal.tools to
            io.github.metaljava.junit;

    uses Backend;
}
