package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MPSDataTypeFloat16;
import static io.github.metaljava.apple.bindings.Bindings.MPSDataTypeFloat32;
import static io.github.metaljava.apple.bindings.Bindings.MPSMatrixDescriptor_matrixDescriptorWithRows_columns_rowBytes_dataType_;
import static io.github.metaljava.apple.bindings.Bindings.MPSMatrixMultiplication_encodeToCommandBuffer_leftMatrix_rightMatrix_resultMatrix_;
import static io.github.metaljava.apple.bindings.Bindings.MPSMatrixMultiplication_initWithDevice_transposeLeft_transposeRight_resultRows_resultColumns_interiorColumns_alpha_beta_;
import static io.github.metaljava.apple.bindings.Bindings.MPSMatrix_initWithBuffer_offset_descriptor_;
import static io.github.metaljava.apple.bindings.Bindings.MPSSupportsMTLDevice;

import io.github.metaljava.apple.BlockProduct.Block;
import io.github.metaljava.apple.bindings.Libraries;
import io.github.metaljava.apple.objc.Foundation;
import io.github.metaljava.apple.objc.Owned;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.spi.BackendFailure;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/** Encodes an {@code MPSMatrixMultiplication}, which opens and ends encoders of its own. */
final class MatrixMultiplication {
    private MatrixMultiplication() {}

    /** Opens Metal Performance Shaders, unless it is open. */
    static boolean isSupported(MemorySegment device) throws BackendFailure {
        Libraries.openPerformanceShaders();
        return Foundation.isYes(MPSSupportsMTLDevice(device));
    }

    /**
     * Encodes a batch as single products, since MPSNDArray has silently wrapped the index of a large batch
     * (pytorch/pytorch, issue 189495).
     */
    static void encode(MemorySegment device, MemorySegment commandBuffer, Command.Multiply batch)
            throws BackendFailure {
        if (!isSupported(device)) {
            throw new BackendFailure("Metal Performance Shaders does not support this GPU, so nothing was submitted.");
        }
        Map<Shape, Owned> kernels = new HashMap<>();
        try {
            for (int i = 0; i < batch.batch(); i++) {
                for (BlockProduct product : BlockProduct.of(batch, i).split().toList()) {
                    Shape shape = new Shape(
                            product.result().rows(),
                            product.result().columns(),
                            product.left().width(),
                            product.beta());
                    Owned kernel = kernels.get(shape);
                    if (kernel == null) {
                        kernel = kernel(device, batch, shape);
                        kernels.put(shape, kernel);
                    }
                    encode(kernel, commandBuffer, product);
                }
            }
        } finally {
            kernels.values().forEach(Owned::close);
        }
    }

    /** What the kernels of one batch can differ in. */
    private record Shape(int rows, int columns, int interior, double beta) {}

    private static void encode(Owned kernel, MemorySegment commandBuffer, BlockProduct product) throws BackendFailure {
        try (Owned left = matrix(product.left());
                Owned right = matrix(product.right());
                Owned result = matrix(product.result())) {
            MPSMatrixMultiplication_encodeToCommandBuffer_leftMatrix_rightMatrix_resultMatrix_(
                    kernel.id(), commandBuffer, left.id(), right.id(), result.id());
        }
    }

    private static Owned kernel(MemorySegment device, Command.Multiply batch, Shape shape) throws BackendFailure {
        Owned kernel = Owned.adopt(
                MPSMatrixMultiplication_initWithDevice_transposeLeft_transposeRight_resultRows_resultColumns_interiorColumns_alpha_beta_(
                        present(Owned.uninitialised("MPSMatrixMultiplication"), "a multiplication"),
                        device,
                        Foundation.toBool(batch.left().transposed()),
                        Foundation.toBool(batch.right().transposed()),
                        shape.rows(),
                        shape.columns(),
                        shape.interior(),
                        batch.alpha(),
                        shape.beta()));
        if (kernel == null) {
            throw missing("a multiplication");
        }
        return kernel;
    }

    /** The result is autoreleased. */
    private static MemorySegment descriptor(Block operand) throws BackendFailure {
        MemorySegment descriptor = MPSMatrixDescriptor_matrixDescriptorWithRows_columns_rowBytes_dataType_(
                present(Foundation.classNamed("MPSMatrixDescriptor"), "a matrix descriptor"),
                operand.rows(),
                operand.columns(),
                operand.rowBytes(),
                operand.scalar() == Scalar.HALF ? MPSDataTypeFloat16() : MPSDataTypeFloat32());
        return present(descriptor, "a matrix descriptor");
    }

    private static Owned matrix(Block operand) throws BackendFailure {
        MemorySegment descriptor = descriptor(operand);
        Owned matrix = Owned.adopt(MPSMatrix_initWithBuffer_offset_descriptor_(
                present(Owned.uninitialised("MPSMatrix"), "a matrix"),
                operand.buffer().id(),
                operand.offset(),
                descriptor));
        if (matrix == null) {
            throw missing("a matrix");
        }
        return matrix;
    }

    private static MemorySegment present(MemorySegment object, String what) throws BackendFailure {
        if (Foundation.isNil(object)) {
            throw missing(what);
        }
        return object;
    }

    private static BackendFailure missing(String what) {
        return new BackendFailure("Metal Performance Shaders could not make " + what + ", so nothing was submitted.");
    }
}
