package io.github.metaljava.internal.spi;

import io.github.metaljava.internal.msl.MslVersion;

/**
 * One translation unit.
 *
 * @param source complete text with LF line ends and no NUL. The user's macros and headers are already in it, with
 *     {@code #line} directives that name the user's files; only the standard headers remain to be included
 * @param language a version that exists, from 2.0 up to the device's newest
 */
public record CompileRequest(String source, MslVersion language, FloatMath math, Checks checks) {
    /** A request for a kernel that is trusted not to race. */
    public CompileRequest(String source, MslVersion language, FloatMath math) {
        this(source, language, math, Checks.BOUNDS);
    }

    /** What a device that can watch a running kernel looks for. */
    public enum Checks {
        NONE,
        BOUNDS,
        STANDARD,
        THOROUGH;

        /** {@return whether races and undefined values are looked for} */
        public boolean sanitizes() {
            return this == STANDARD || this == THOROUGH;
        }

        /**
         * {@return the level that the system property {@code metal.checks} asks for, or else the given one}
         *
         * @throws IllegalArgumentException if it names none
         */
        public static Checks configured(Checks otherwise) {
            String value = System.getProperty("metal.checks", otherwise.name());
            for (Checks level : values()) {
                if (level.name().equalsIgnoreCase(value.strip())) {
                    return level;
                }
            }
            throw new IllegalArgumentException(
                    "-Dmetal.checks is '%s'. Choose none, bounds, standard or thorough.".formatted(value));
        }
    }
    /** How far the compiler may stray from IEEE 754. */
    public enum FloatMath {
        SAFE,
        RELAXED,
        FAST
    }
}
