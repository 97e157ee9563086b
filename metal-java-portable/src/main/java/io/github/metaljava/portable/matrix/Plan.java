package io.github.metaljava.portable.matrix;

import io.github.metaljava.internal.command.Command;

/** One way to compute a product with a kernel named {@code multiply}. */
sealed interface Plan permits Tiling, Blocks {
    /** Returns the name of the kernel's source, which lies beside this class. */
    String file();

    /** Returns the text that comes before the source. */
    String macros();

    /** Binds the matrices and the kernel's {@code Shape}, and launches it. */
    Command.Dispatch dispatch(Command.Ref pipeline);
}
