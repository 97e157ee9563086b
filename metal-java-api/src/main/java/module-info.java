import io.github.metaljava.internal.spi.Backend;
import org.jspecify.annotations.NullMarked;

/** Typed, checked Metal compute. */
@NullMarked
module io.github.metaljava {
    requires static jdk.jfr;
    // Not transitive, or no module could be compiled against this one without JSpecify.
    requires static org.jspecify;

    exports io.github.metaljava;
    exports io.github.metaljava.internal.spi to
            io.github.metaljava.apple,
            io.github.metaljava.portable;
    exports io.github.metaljava.internal.metallib to
            io.github.metaljava.portable;
    exports io.github.metaljava.internal.tools to
            io.github.metaljava.junit;

    uses Backend;
}
