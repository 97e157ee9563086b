package io.github.metaljava.standin;

/** Something that Metal may do to a correct program. */
public enum Fault {
    /** A buffer of a legal size cannot be allocated. */
    NIL_BUFFER,
    NIL_HEAP,
    NIL_TEXTURE,
    NIL_SAMPLER,
    NIL_FENCE,
    /** An intact package gives no executable, and no abort. */
    NIL_GRAPH,
    NIL_RESIDENCY_SET,
    NIL_QUEUE,
    NIL_COMMAND_BUFFER,
    NIL_ENCODER,
    /** Reflection lists {@code MTLArgument} objects as its bindings. They answer {@code isActive}, not {@code isUsed}. */
    BINDINGS_AS_ARGUMENTS,
    /** Reflection also lists a buffer of Metal's own, which nobody binds. */
    TRACE_BUFFER_BINDING,
    /** A report of shader validation has nil for its function. */
    FUNCTION_LOG_WITHOUT_FUNCTION,
    /** Shader validation reports an access by the kernel of a matrix product. */
    FUNCTION_LOG_OF_MPS,
    /** Compiling succeeds and sets the error too. */
    LIBRARY_WARNING,
    /** The connection to the compiler service breaks while source is compiled. */
    LIBRARY_SERVICE_ERROR,
    /** The connection to the compiler service breaks while a pipeline is built. */
    PIPELINE_SERVICE_ERROR,
    /** Compiling or loading gives nil and no error. */
    LIBRARY_WITHOUT_ERROR,
    /** Looking up or specialising a function gives nil and no error. */
    FUNCTION_WITHOUT_ERROR,
    /** Building a pipeline gives nil and no error. */
    PIPELINE_WITHOUT_ERROR,
    /** A command buffer runs nothing and ends with the error status, but its error is nil. */
    COMMAND_BUFFER_WITHOUT_ERROR
}
