package io.github.metaljava.cli.replay;

import io.github.metaljava.internal.archive.Blob;
import io.github.metaljava.internal.archive.Numbering.Numbered;
import io.github.metaljava.internal.archive.Step;
import io.github.metaljava.internal.command.Command.Range;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.spi.TextureShape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Compares what a replay has written with what the recording did. */
public final class Comparison {
    private final Tolerance tolerance;
    private long comparedBytes;
    private long differences;
    private @Nullable String first;

    /** The memory that is being compared. */
    private interface Subject {
        /** Fills a piece from an offset. */
        void read(long offset, MemorySegment target);

        Elements elementsAt(long offset);

        String nameOf(Elements run, long index, String path);
    }

    public Comparison(Tolerance tolerance) {
        this.tolerance = tolerance;
    }

    void add(Step step, StepResources resources, ElementTypes types, String where) throws IOException {
        for (int i = 0; i < step.buffers().size(); i++) {
            Blob recorded = step.buffers().get(i).data().output();
            if (recorded != null) {
                compare(recorded, new OfBuffer(resources, types, i), where);
            }
        }
        for (int i = 0; i < step.textures().size(); i++) {
            Blob recorded = step.textures().get(i).data().output();
            if (recorded != null) {
                try (Arena arena = Arena.ofConfined()) {
                    MemorySegment texels = arena.allocate(recorded.size());
                    resources.texture(new Numbered(i)).copyTo(texels);
                    compare(
                            recorded,
                            new OfTexture(texels, step.textures().get(i).shape(), i),
                            where);
                }
            }
        }
    }

    private record OfBuffer(StepResources resources, ElementTypes types, int number) implements Subject {
        @Override
        public void read(long offset, MemorySegment target) {
            resources
                    .slice(new Range(new Numbered(number), offset, target.byteSize()))
                    .copyTo(target);
        }

        @Override
        public Elements elementsAt(long offset) {
            return types.at(number, offset);
        }

        @Override
        public String nameOf(Elements run, long index, String path) {
            return "element [%s]%s of %s".formatted(index, path, run.name());
        }
    }

    private record OfTexture(MemorySegment texels, TextureShape shape, int number) implements Subject {
        @Override
        public void read(long offset, MemorySegment target) {
            target.copyFrom(texels.asSlice(offset, target.byteSize()));
        }

        @Override
        public Elements elementsAt(long offset) {
            return Elements.texels(0, texels.byteSize(), shape.format(), "texture " + number);
        }

        @Override
        public String nameOf(Elements run, long index, String path) {
            long row = index / shape.width();
            return "texel (%s, %s, %s)%s of %s"
                    .formatted(index % shape.width(), row % shape.height(), row / shape.height(), path, run.name());
        }
    }

    private void compare(Blob data, Subject subject, String where) throws IOException {
        comparedBytes += data.size();
        StepResources.inChunks(data, (recorded, start) -> {
            long size = recorded.byteSize();
            MemorySegment found = MemorySegment.ofArray(new byte[(int) size]);
            subject.read(start, found);
            long next = 0;
            for (long skip = found.mismatch(recorded);
                    skip >= 0;
                    skip = MemorySegment.mismatch(found, next, size, recorded, next, size)) {
                long offset = start + next + skip;
                Elements run = subject.elementsAt(offset);
                Elements.Cell cell = run.cellAt(offset);
                Scalar scalar = cell.scalar();
                next = offset - start + 1;
                if (scalar == null) {
                    continue;
                }
                long at = cell.offset() - start;
                if (at < 0 || at + scalar.byteSize() > size) {
                    // Only a part of this scalar is here.
                    at = offset - start;
                    scalar = Scalar.UCHAR;
                }
                next = at + scalar.byteSize();
                Number mine = read(found, at, scalar);
                Number theirs = read(recorded, at, scalar);
                if (!agree(scalar, run, mine, theirs) && differences++ == 0) {
                    first = "%s%s: it is %s here, and %s was recorded"
                            .formatted(subject.nameOf(run, run.indexOf(offset), cell.path()), where, mine, theirs);
                }
            }
        });
    }

    /** Takes two scalars whose bits differ. */
    private boolean agree(Scalar scalar, Elements run, Number found, Number recorded) {
        return found instanceof Float
                ? tolerance.accepts(scalar, found.doubleValue(), recorded.doubleValue())
                : run.levels() && Math.abs(found.longValue() - recorded.longValue()) <= 1;
    }

    private static Number read(MemorySegment bytes, long at, Scalar scalar) {
        return switch (scalar) {
            case CHAR -> bytes.get(ValueLayout.JAVA_BYTE, at);
            case BOOL, UCHAR -> Byte.toUnsignedInt(bytes.get(ValueLayout.JAVA_BYTE, at));
            case SHORT -> bytes.get(ValueLayout.JAVA_SHORT_UNALIGNED, at);
            case USHORT -> Short.toUnsignedInt(bytes.get(ValueLayout.JAVA_SHORT_UNALIGNED, at));
            case INT -> bytes.get(ValueLayout.JAVA_INT_UNALIGNED, at);
            case UINT -> Integer.toUnsignedLong(bytes.get(ValueLayout.JAVA_INT_UNALIGNED, at));
            case LONG -> bytes.get(ValueLayout.JAVA_LONG_UNALIGNED, at);
            case ULONG -> new BigInteger(Long.toUnsignedString(bytes.get(ValueLayout.JAVA_LONG_UNALIGNED, at)));
            case HALF -> Float.float16ToFloat(bytes.get(ValueLayout.JAVA_SHORT_UNALIGNED, at));
            case BFLOAT -> Float.intBitsToFloat(bytes.get(ValueLayout.JAVA_SHORT_UNALIGNED, at) << Short.SIZE);
            case FLOAT -> bytes.get(ValueLayout.JAVA_FLOAT_UNALIGNED, at);
        };
    }

    public boolean hasDifferences() {
        return differences > 0;
    }

    /** Returns the result of the comparison, in sentences. */
    public String summary() {
        if (comparedBytes == 0) {
            return "Nothing fails here. The file has no output to compare.";
        }
        if (differences == 0) {
            return "All %s bytes of output match the recording (%s).".formatted(comparedBytes, tolerance);
        }
        return "%s from the recording (allowing %s).\nThe first is %s."
                .formatted(differences == 1 ? "1 value differs" : differences + " values differ", tolerance, first);
    }
}
