package io.github.metaljava.samples.nn;

/** Describes {@code c = alpha * a * b + beta * c}, where a is rows x depth and b is depth x columns. Its twin is in {@code product.h}. */
public record Product(int rows, int columns, int depth, float alpha, float beta) {
    static final String A = "product.rows * product.depth";
    static final String B = "product.depth * product.columns";
    static final String C = "product.rows * product.columns";

    public Product {
        Sizes.atLeast(1, rows, "rows");
        Sizes.atLeast(1, columns, "columns");
        Sizes.atLeast(1, depth, "depth");
    }

    /** Describes {@code c = a * b}. What c held before is not read. */
    public Product(int rows, int columns, int depth) {
        this(rows, columns, depth, 1, 0);
    }
}
