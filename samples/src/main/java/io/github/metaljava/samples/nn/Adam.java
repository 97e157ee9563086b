package io.github.metaljava.samples.nn;

import io.github.metaljava.Allocator;
import io.github.metaljava.Batch;
import io.github.metaljava.DeviceBuffer.OfFloat;
import io.github.metaljava.Grid;
import io.github.metaljava.samples.kernels.AdamKernels;
import io.github.metaljava.samples.kernels.AdamKernels.Step;

/** One step of the Adam optimiser, with the decoupled weight decay of AdamW. */
public final class Adam {
    /** With a weight decay of 0 this is plain Adam. */
    public record Settings(double rate, double beta1, double beta2, double epsilon, double weightDecay) {
        public Settings {
            if (!(beta1 >= 0 && beta1 < 1 && beta2 >= 0 && beta2 < 1)) {
                throw new IllegalArgumentException(
                        "Each beta must be at least 0 and below 1, but they are %s and %s.".formatted(beta1, beta2));
            }
        }

        /** The customary settings: betas of 0.9 and 0.999, an epsilon of 1e-8, and no decay. */
        public Settings(double rate) {
            this(rate, 0.9, 0.999, 1e-8, 0);
        }
    }

    /** The running means of the gradients and of their squares, which start as zeros. */
    public record Moments(OfFloat means, OfFloat squares) {
        public static Moments zeros(Allocator allocator, long parameters) {
            return new Moments(allocator.newFloats(parameters), allocator.newFloats(parameters));
        }
    }

    private final AdamKernels kernel;

    public Adam(KernelCompiler compiler) {
        kernel = compiler.load(AdamKernels::load);
    }

    /** Records the update of all the parameters and their moments. Steps are numbered from 1. */
    public void step(
            Batch batch, OfFloat parameters, OfFloat gradients, Moments moments, Settings settings, long step) {
        Sizes.atLeast(1, step, "step");
        Step update = new Step(
                (float) (1 - settings.beta1()),
                (float) (1 - settings.beta2()),
                (float) (settings.rate() / (1 - Math.pow(settings.beta1(), (double) step))),
                (float) (1 / (1 - Math.pow(settings.beta2(), (double) step))),
                (float) settings.epsilon(),
                (float) (settings.rate() * settings.weightDecay()));
        kernel.adam(
                batch,
                Grid.threads(parameters.count()),
                parameters,
                gradients,
                moments.means(),
                moments.squares(),
                update);
    }
}
