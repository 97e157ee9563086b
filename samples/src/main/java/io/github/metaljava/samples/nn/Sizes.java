package io.github.metaljava.samples.nn;

/** Refuses sizes that make no sense, before a kernel can read them as huge unsigned numbers. */
final class Sizes {
    private Sizes() {}

    static void atLeast(int least, long value, String name) {
        if (value < least) {
            throw new IllegalArgumentException("'%s' must be at least %s, but is %s.".formatted(name, least, value));
        }
    }

    /** Returns the product of positive factors, which kernels count in 32 bits. */
    static int product(String name, long... factors) {
        long product = 1;
        for (long factor : factors) {
            if (factor > Integer.MAX_VALUE / product) {
                throw new IllegalArgumentException("The %s must be below 2^31.".formatted(name));
            }
            product *= factor;
        }
        return (int) product;
    }
}
