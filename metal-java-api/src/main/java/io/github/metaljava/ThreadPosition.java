package io.github.metaljava;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares a position or size parameter of a method's kernel, so that a grid which does not fit its type is refused.
 * Metal does not report these parameters, and the library finds them by itself only in plain source. Generated interfaces
 * declare them all.
 *
 * @see Library#bind(Class)
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Repeatable(ThreadPosition.All.class)
public @interface ThreadPosition {
    /** {@return what messages call the parameter} */
    String name();

    /** {@return its attribute, such as {@code thread_position_in_grid}. One that has no axes is ignored} */
    String attribute();

    /** {@return its type: {@code uint} or {@code ushort}, or a vector of two or three} */
    String type();

    /** Holds the positions of a method that has several. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.METHOD)
    @interface All {
        /** {@return the positions} */
        ThreadPosition[] value();
    }
}
