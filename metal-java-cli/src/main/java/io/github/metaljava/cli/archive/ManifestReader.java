package io.github.metaljava.cli.archive;

import io.github.metaljava.internal.archive.Blob;
import io.github.metaljava.internal.archive.Numbering;
import io.github.metaljava.internal.archive.PipelineSpec;
import io.github.metaljava.internal.archive.Program;
import io.github.metaljava.internal.archive.Reproducer;
import io.github.metaljava.internal.archive.ReproducerArchive;
import io.github.metaljava.internal.archive.Step;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.msl.TextureKind;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.internal.spi.TexelFormat;
import io.github.metaljava.internal.spi.TextureShape;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a manifest into a reproducer whose every index and range is in bounds. */
final class ManifestReader {
    private static final long MAX_MEMORY_BYTES = 1L << 40;
    private static final int MAX_TEXTURE_SIDE = 1 << 16;

    /** Finds an entry of the archive by its name. */
    interface Entries {
        Optional<Blob> find(String name);
    }

    private final Entries entries;
    private long sourceBytes;

    ManifestReader(Entries entries) {
        this.entries = entries;
    }

    Reproducer read(String manifest) throws IOException {
        Node root = Node.parse(manifest);
        if (!root.get("format").text().equals(ReproducerArchive.FORMAT)) {
            throw new MalformedReproducerException("is not a metal-java reproducer.");
        }
        long version = root.get("version").number(1, Long.MAX_VALUE);
        if (version > ReproducerArchive.VERSION) {
            throw new MalformedReproducerException(
                    "has format version %s, and this release reads up to %s. Use a newer one."
                            .formatted(version, ReproducerArchive.VERSION));
        }
        Node origin = root.get("origin");
        List<Program> libraries = root.get("libraries").list(this::library);
        List<PipelineSpec> pipelines = root.get("pipelines").list(node -> pipeline(node, libraries));
        return new Reproducer(
                new Reproducer.Origin(
                        origin.get("deviceId").text(),
                        origin.get("deviceName").text(),
                        origin.get("system").text(),
                        origin.get("java").text()),
                root.get("ending").choice(Reproducer.Ending.class),
                root.get("message").text(),
                libraries,
                pipelines,
                root.get("steps").list(node -> step(node, pipelines)));
    }

    private Program library(Node node) throws IOException {
        String name = node.get("name").text();
        if (node.has("metallib")) {
            return new Program.Binary(name, entry(node.get("metallib")));
        }
        Blob source = entry(node.get("source"));
        if (source.size() > ReproducerArchive.MAX_SOURCE_BYTES - sourceBytes) {
            throw MalformedReproducerException.damaged(
                    "its source has more than " + ReproducerArchive.MAX_SOURCE_BYTES + " bytes");
        }
        sourceBytes += source.size();
        Node language = node.get("language");
        return new Program.Source(
                name,
                new CompileRequest(
                        new String(source.toArray(), StandardCharsets.UTF_8),
                        new MslVersion(
                                language.get("major").count(),
                                language.get("minor").count()),
                        node.get("math").choice(CompileRequest.FloatMath.class),
                        node.get("checks").choice(CompileRequest.Checks.class)));
    }

    private static PipelineSpec pipeline(Node node, List<Program> libraries) throws IOException {
        return new PipelineSpec(
                libraries.get(node.get("library").indexIn(libraries)),
                node.get("kernel").text(),
                node.get("constants")
                        .list(constant -> new PipelineSpec.Constant(
                                constant.get("name").text(),
                                constant.get("type").text(),
                                constant.get("hex").hex())));
    }

    private Step step(Node node, List<PipelineSpec> pipelines) throws IOException {
        List<Step.Buffer> buffers = node.get("buffers").list(this::buffer);
        List<Step.Texture> textures = node.get("textures").list(this::texture);
        return new Step(
                buffers,
                textures,
                node.get("commands").list(new CommandReader(pipelines, buffers, textures)),
                Numbering.SAVED);
    }

    private Step.Buffer buffer(Node node) throws IOException {
        long size = node.get("size").number(1, MAX_MEMORY_BYTES);
        return new Step.Buffer(
                size,
                node.get("storage").choice(StorageMode.class),
                node.has("scalar") ? node.get("scalar").choice(Scalar.class) : null,
                data(node, size));
    }

    private Step.Texture texture(Node node) throws IOException {
        Command.Size size = node.get("size").size(MAX_TEXTURE_SIDE);
        TextureShape shape = new TextureShape(
                node.get("kind").choice(TextureKind.class),
                new TexelFormat(
                        node.get("channels").choice(TexelFormat.Channels.class),
                        (int) node.get("bits").number(8, 32),
                        node.get("encoding").choice(TexelFormat.Encoding.class)),
                (int) size.x(),
                (int) size.y(),
                (int) size.z(),
                node.get("readable").flag(),
                node.get("writable").flag());
        return new Step.Texture(shape, data(node, Step.Texture.byteSize(shape)));
    }

    private Step.Data data(Node node, long size) throws IOException {
        return new Step.Data(sized(node, "input", size), sized(node, "output", size));
    }

    private @Nullable Blob sized(Node owner, String name, long size) throws IOException {
        if (!owner.has(name)) {
            return null;
        }
        Blob blob = entry(owner.get(name));
        if (blob.size() != size) {
            throw owner.get(name).shouldBe("an entry of %s bytes, not of %s".formatted(size, blob.size()));
        }
        return blob;
    }

    private Blob entry(Node name) throws IOException {
        return entries.find(name.text()).orElseThrow(() -> name.shouldBe("the name of an entry in the archive"));
    }
}
