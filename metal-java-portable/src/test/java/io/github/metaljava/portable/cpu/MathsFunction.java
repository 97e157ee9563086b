package io.github.metaljava.portable.cpu;

import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;

/**
 * A maths function with its exact value and the error that the MSL specification allows its precise float form.
 *
 * @param call MSL in which {@code @} stands for the namespace; x, y and z are the arguments, and n is an integer
 */
record MathsFunction(String call, double ulps, Reference reference) {
    static final double EXACT = 0;
    static final double ROUNDED = 0.5;

    interface Reference {
        double at(double x, double y, double z, int n);
    }

    /** The functions whose result does not depend on the spacing of the type's numbers. */
    static final List<MathsFunction> ALL = List.of(
            unary("acos", 4, StrictMath::acos),
            unary("acosh", 4, x -> x < 1 ? Double.NaN : StrictMath.log(x + StrictMath.sqrt(x * x - 1))),
            unary("asin", 4, StrictMath::asin),
            unary("asinh", 4, MathsFunction::asinh),
            unary("atan", 5, StrictMath::atan),
            binary("atan2", 6, StrictMath::atan2),
            unary("atanh", 5, x -> (StrictMath.log1p(x) - StrictMath.log1p(-x)) / 2),
            unary("cos", 4, StrictMath::cos),
            unary("cosh", 4, StrictMath::cosh),
            unary("cospi", 4, MathsFunction::cospi),
            unary("exp", 4, StrictMath::exp),
            unary("exp2", 4, x -> StrictMath.pow(2, x)),
            unary("exp10", 4, x -> StrictMath.pow(10, x)),
            unary("log", 4, StrictMath::log),
            unary("log2", 4, x -> StrictMath.log(x) / StrictMath.log(2)),
            unary("log10", 4, StrictMath::log10),
            // Java alone makes NaN of a power of 1.
            binary("pow", 16, (x, y) -> x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : StrictMath.pow(x, y)),
            binary("powr", 16, (x, y) -> StrictMath.exp(y * StrictMath.log(x))),
            unary("sin", 4, StrictMath::sin),
            unary("sinh", 4, StrictMath::sinh),
            unary("sinpi", 4, MathsFunction::sinpi),
            unary("tan", 6, StrictMath::tan),
            unary("tanh", 5, StrictMath::tanh),
            unary("tanpi", 6, x -> sinpi(x) / cospi(x)),
            new MathsFunction("@sincos(x, part)", 4, (x, _, _, _) -> StrictMath.sin(x)),
            new MathsFunction("(@sincos(x, part), part)", 4, (x, _, _, _) -> StrictMath.cos(x)),
            unary("rsqrt", ROUNDED, x -> 1 / StrictMath.sqrt(x)),
            unary("sqrt", ROUNDED, StrictMath::sqrt),
            binary("divide", ROUNDED, (x, y) -> x / y),
            binary("fdim", ROUNDED, (x, y) -> x <= y ? 0 : x - y),
            new MathsFunction("@ldexp(x, n)", ROUNDED, (x, _, _, n) -> StrictMath.scalb(x, n)),
            new MathsFunction("@fma(x, y, z)", ROUNDED, (x, y, z, _) -> StrictMath.fma(x, y, z)),
            unary("abs", EXACT, StrictMath::abs),
            unary("fabs", EXACT, StrictMath::abs),
            unary("ceil", EXACT, StrictMath::ceil),
            unary("floor", EXACT, StrictMath::floor),
            unary("rint", EXACT, StrictMath::rint),
            unary("round", EXACT, x -> StrictMath.copySign(StrictMath.floor(StrictMath.abs(x) + 0.5), x)),
            unary("trunc", EXACT, MathsFunction::trunc),
            binary("copysign", EXACT, StrictMath::copySign),
            binary("fmod", EXACT, (x, y) -> x % y),
            binary("fmax", EXACT, (x, y) -> numbers(x, y).max().orElse(x)),
            binary("max", EXACT, (x, y) -> numbers(x, y).max().orElse(x)),
            binary("fmin", EXACT, (x, y) -> numbers(x, y).min().orElse(x)),
            binary("min", EXACT, (x, y) -> numbers(x, y).min().orElse(x)),
            ternary("fmax3", (x, y, z, _) -> numbers(x, y, z).max().orElse(x)),
            ternary("max3", (x, y, z, _) -> numbers(x, y, z).max().orElse(x)),
            ternary("fmin3", (x, y, z, _) -> numbers(x, y, z).min().orElse(x)),
            ternary("min3", (x, y, z, _) -> numbers(x, y, z).min().orElse(x)),
            ternary("fmedian3", (x, y, z, _) -> median(x, y, z)),
            ternary("median3", (x, y, z, _) -> median(x, y, z)),
            new MathsFunction("@modf(x, part)", EXACT, (x, _, _, _) -> Double.isInfinite(x) ? 1 / x : x % 1),
            new MathsFunction("(@modf(x, part), part)", EXACT, (x, _, _, _) -> trunc(x)),
            new MathsFunction("@frexp(x, power)", EXACT, (x, _, _, _) -> StrictMath.scalb(x, -frexp(x))),
            new MathsFunction("(@frexp(x, power), power)", EXACT, (x, _, _, _) -> frexp(x)),
            new MathsFunction("clamp(@ilogb(x), -999, 999)", EXACT, (x, _, _, _) -> ilogb(x)));

    /** Returns the error that the specification allows the half form. */
    double halfUlps() {
        return Math.min(ulps, 1);
    }

    /** MSL leaves open which of two zeros is the greater, and the sign of a zero of the functions in half turns. */
    boolean definesSignOfZero() {
        return !call.matches(".*(max|min|median|pi\\().*");
    }

    private static MathsFunction unary(String name, double ulps, DoubleUnaryOperator reference) {
        return new MathsFunction("@" + name + "(x)", ulps, (x, _, _, _) -> reference.applyAsDouble(x));
    }

    private static MathsFunction binary(String name, double ulps, DoubleBinaryOperator reference) {
        return new MathsFunction("@" + name + "(x, y)", ulps, (x, y, _, _) -> reference.applyAsDouble(x, y));
    }

    private static MathsFunction ternary(String name, Reference reference) {
        return new MathsFunction("@" + name + "(x, y, z)", EXACT, reference);
    }

    private static DoubleStream numbers(double... values) {
        return DoubleStream.of(values).filter(value -> !Double.isNaN(value));
    }

    /** With one NaN, MSL allows either of the other two. This takes the one that the library does. */
    private static double median(double x, double y, double z) {
        double[] sorted = numbers(x, y, z).sorted().toArray();
        if (sorted.length == 2) {
            return Double.isNaN(z) ? sorted[1] : Double.isNaN(x) ? y : x;
        }
        return sorted.length == 0 ? Double.NaN : sorted[sorted.length / 2];
    }

    private static double asinh(double x) {
        double size = StrictMath.abs(x);
        return Double.isInfinite(x)
                ? x
                : StrictMath.copySign(StrictMath.log1p(size + x * x / (1 + StrictMath.hypot(x, 1))), x);
    }

    private static double sinpi(double x) {
        double turn = x - 2 * StrictMath.rint(x / 2);
        return StrictMath.sin(Math.PI * (StrictMath.abs(turn) > 0.5 ? StrictMath.signum(turn) - turn : turn));
    }

    private static double cospi(double x) {
        return sinpi(0.5 - StrictMath.abs(x - 2 * StrictMath.rint(x / 2)));
    }

    private static double trunc(double x) {
        return x < 0 ? StrictMath.ceil(x) : StrictMath.floor(x);
    }

    private static int frexp(double x) {
        return x == 0 || !Double.isFinite(x) ? 0 : StrictMath.getExponent(x) + 1;
    }

    private static int ilogb(double x) {
        return Double.isNaN(x) ? -999 : Math.clamp(StrictMath.getExponent(x), -999, 999);
    }
}
