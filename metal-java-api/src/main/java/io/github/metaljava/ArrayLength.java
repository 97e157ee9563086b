package io.github.metaljava;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives the fixed length of a record component that is an array.
 *
 * @see BufferType
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD})
public @interface ArrayLength {
    /** {@return one length for each dimension, the outermost first} */
    int[] value();
}
