package snippets;

import io.github.metaljava.CompileOptions;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.Library;
import io.github.metaljava.MathMode;
import java.nio.file.Path;
import java.util.Map;

/** The Javadoc's examples of compiling. */
public final class Compiling {
    private Compiling() {}

    public static Library options(Device device, Path file) {
        // @start region=options
        CompileOptions options =
                CompileOptions.defaults().withMathMode(MathMode.FAST).withMacro("RADIUS", 4);
        Library library = device.compile(file, options);
        // @end
        return library;
    }

    public static ComputePipeline constants(Library library) {
        // @start region=constants
        // constant float factor [[function_constant(0)]];
        ComputePipeline twice = library.pipeline("scale", Map.of("factor", 2f));
        // @end
        return twice;
    }
}
