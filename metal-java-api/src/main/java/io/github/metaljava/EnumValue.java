package io.github.metaljava;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives the number that a constant of an enum has in MSL. As there, one that has none is one more than the constant before
 * it, and the first is 0.
 *
 * @see BufferType
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface EnumValue {
    /** {@return the number} */
    long value();
}
