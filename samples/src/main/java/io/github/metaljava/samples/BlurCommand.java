package io.github.metaljava.samples;

import io.github.metaljava.Device;
import io.github.metaljava.samples.blur.GaussianBlur;
import io.github.metaljava.samples.blur.Picture;
import io.github.metaljava.samples.blur.PngFiles;
import java.io.PrintWriter;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "blur", description = "Blur a PNG through textures and threadgroup memory.")
final class BlurCommand extends SampleCommand {
    @Parameters(index = "0", paramLabel = "IN.png", description = "The picture to blur.")
    Path input = Path.of("");

    @Parameters(index = "1", paramLabel = "OUT.png", description = "The file to make or replace.")
    Path output = Path.of("");

    @Option(
            names = "--sigma",
            paramLabel = "PIXELS",
            description = "The Gaussian's standard deviation. Default: ${DEFAULT-VALUE}.")
    double sigma = 3;

    @Override
    int run(Device device, PrintWriter out, PrintWriter err) {
        require(
                sigma >= GaussianBlur.SMALLEST_SIGMA && sigma <= GaussianBlur.LARGEST_SIGMA,
                "--sigma must be from %s to %s.".formatted(GaussianBlur.SMALLEST_SIGMA, GaussianBlur.LARGEST_SIGMA));
        try {
            Picture picture = PngFiles.read(input);
            PngFiles.checkApart(input, output);
            PngFiles.write(new GaussianBlur(device, sigma).apply(picture), output);
            out.println("Blurred %s x %s pixels on %s into %s"
                    .formatted(picture.width(), picture.height(), device.info(), output));
            return ExitCode.OK;
        } catch (OutOfMemoryError _) {
            err.println(input + " is too large for Java's memory. Allow more, as with JDK_JAVA_OPTIONS=-Xmx8g.");
            return ExitCode.SOFTWARE;
        }
    }
}
