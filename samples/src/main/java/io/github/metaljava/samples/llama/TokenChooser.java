package io.github.metaljava.samples.llama;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Picks the next token from the model's logits. */
public final class TokenChooser {
    private final double temperature;
    private final SplittableRandom random;

    /** At a temperature of 0 the likeliest token is always taken. Above, they are drawn at random. */
    public TokenChooser(double temperature, long seed) {
        this.temperature = temperature;
        this.random = new SplittableRandom(seed);
    }

    int choose(float[] logits) {
        int best = 0;
        for (int token = 0; token < logits.length; token++) {
            if (!Float.isFinite(logits[token])) {
                throw new LlamaException(
                        "The model computed " + logits[token] + ", so the checkpoint's weights are damaged.");
            }
            if (logits[token] > logits[best]) {
                best = token;
            }
        }
        return temperature == 0 ? best : draw(logits, best);
    }

    private int draw(float[] logits, int best) {
        double[] weights = new double[logits.length];
        Arrays.setAll(weights, token -> Math.exp(((double) logits[token] - logits[best]) / temperature));
        double left = random.nextDouble() * Arrays.stream(weights).sum();
        for (int token = 0; token < weights.length; token++) {
            left -= weights[token];
            if (left < 0) {
                return token;
            }
        }
        return best;
    }
}
