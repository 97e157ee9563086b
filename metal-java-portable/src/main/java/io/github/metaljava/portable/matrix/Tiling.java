package io.github.metaljava.portable.matrix;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.msl.Scalar;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * How {@code multiply.metal} takes a product: so that its vectors lie along consecutive elements in memory.
 *
 * @param dotProducts whether the vectors lie along the inner dimension, rather than along the right matrix's rows
 */
record Tiling(View left, View right, View result, boolean dotProducts, Command.Multiply product) implements Plan {
    private static final int LANES = 16;

    /** The most tiles along each side of a threadgroup. */
    private static final int GROUP_SIDE = 8;

    private static final int SHAPE_BYTES = 96;

    /** A matrix after any transposing. Steps count elements. */
    record View(Command.Matrix operand, int rows, int columns, long rowStep, long columnStep) {
        static View of(Command.Matrix operand) {
            long rowStep = operand.rowBytes() / operand.scalar().byteSize();
            View stored = new View(operand, operand.rows(), operand.columns(), rowStep, 1);
            return operand.transposed() ? stored.transposed() : stored;
        }

        View transposed() {
            return new View(operand, columns, rows, columnStep, rowStep);
        }
    }

    static Tiling of(Command.Multiply product) {
        View left = View.of(product.left());
        View right = View.of(product.right());
        View result = View.of(product.result());
        boolean dotProducts = left.columnStep() == 1 && right.rowStep() == 1;
        // The transposed product, with its factors exchanged, puts the same numbers in the same places.
        boolean exchange = !dotProducts
                && left.rowStep() == 1
                && (right.columnStep() != 1 || (right.columns() < LANES && left.rows() > right.columns()));
        return exchange
                ? new Tiling(right.transposed(), left.transposed(), result.transposed(), false, product)
                : new Tiling(left, right, result, dotProducts, product);
    }

    /** A tile's sums take 12 of the 16 registers that AVX2 has. */
    private int tileRows() {
        if (left.rows() == 1) {
            return 1;
        }
        return dotProducts ? 3 : 6;
    }

    private int tileColumns() {
        return dotProducts ? 2 : LANES;
    }

    @Override
    public String file() {
        return "multiply.metal";
    }

    static String types(Scalar left, Scalar right, Scalar result) {
        return define("LEFT", left) + define("RIGHT", right) + define("RESULT", result);
    }

    @Override
    public String macros() {
        return types(
                        left.operand().scalar(),
                        right.operand().scalar(),
                        result.operand().scalar())
                + define("DOT_PRODUCTS", dotProducts)
                + define("LANES", LANES)
                + define("TILE_ROWS", tileRows())
                + define("TILE_COLUMNS", tileColumns());
    }

    private static String define(String name, Object value) {
        return "#define " + name + " " + value + "\n";
    }

    /** Returns the matrices and the {@code Shape}, which all the kernels take alike. */
    static List<Argument> arguments(Command.Multiply product, View left, View right, View result) {
        ByteBuffer shape = ByteBuffer.allocate(SHAPE_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        List<Argument> arguments = new ArrayList<>();
        for (View view : List.of(left, right, result)) {
            Command.Matrix operand = view.operand();
            arguments.add(new Argument.Buffer(arguments.size(), operand.bytes(), List.of()));
            shape.putLong(view.rowStep())
                    .putLong(view.columnStep())
                    .putLong(operand.matrixBytes() / operand.scalar().byteSize());
        }
        shape.putInt(result.rows()).putInt(result.columns()).putInt(left.columns());
        shape.putFloat((float) product.alpha()).putFloat((float) product.beta());
        arguments.add(new Argument.Value(arguments.size(), shape.array(), List.of()));
        return arguments;
    }

    /** Launches one thread for each tile. */
    @Override
    public Command.Dispatch dispatch(Command.Ref pipeline) {
        int down = Math.ceilDiv(result.rows(), tileRows());
        int across = Math.ceilDiv(result.columns(), tileColumns());
        return new Command.Dispatch(
                pipeline,
                new Command.Launch.Threads(new Command.Size(down, across, product.batch())),
                new Command.Size(Math.min(down, GROUP_SIDE), Math.min(across, GROUP_SIDE), 1),
                arguments(product, left, right, result));
    }
}
