package io.github.metaljava.internal.spi;

import java.util.List;

/** An MPSGraph executable. Any of its calls may abort, until the same calls have passed in a helper process. */
public interface BackendGraph extends BackendObject {
    /** Fixes the types of the inputs, and returns those of the outputs. The core calls it once, before any run. */
    List<TensorShape> specialise(List<TensorShape> inputs) throws CompileFailure;

    /**
     * Runs the graph and waits for it. Calls never overlap, and no other work conflicts with the tensors.
     *
     * @param inputs a buffer for each input, which starts with its tensor
     * @param outputs the same for each output. Their tensors overlap no other
     * @throws BackendFailure if nothing was submitted
     */
    Outcome run(List<BackendBuffer> inputs, List<BackendBuffer> outputs) throws BackendFailure;
}
