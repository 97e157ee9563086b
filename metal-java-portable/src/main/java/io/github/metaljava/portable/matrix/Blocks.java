package io.github.metaljava.portable.matrix;

import io.github.metaljava.internal.command.Command;

/**
 * How {@code multiply-blocks.metal} takes a product: a threadgroup for each block of the result.
 *
 * <p>Applications ship this kernel precompiled, and it is found by its text. So neither that nor the dispatch may change.
 */
record Blocks(Command.Multiply product) implements Plan {
    static final String FILE = "multiply-blocks.metal";

    private static final int SIDE = 64;
    private static final int THREADS = 256;

    @Override
    public String file() {
        return FILE;
    }

    @Override
    public String macros() {
        return Tiling.types(
                product.left().scalar(),
                product.right().scalar(),
                product.result().scalar());
    }

    @Override
    public Command.Dispatch dispatch(Command.Ref pipeline) {
        Tiling.View result = Tiling.View.of(product.result());
        Command.Size groups = new Command.Size(
                Math.ceilDiv(result.columns(), SIDE), Math.ceilDiv(result.rows(), SIDE), product.batch());
        return new Command.Dispatch(
                pipeline,
                new Command.Launch.Groups(groups),
                new Command.Size(THREADS, 1, 1),
                Tiling.arguments(product, Tiling.View.of(product.left()), Tiling.View.of(product.right()), result));
    }
}
