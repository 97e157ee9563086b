package io.github.metaljava;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Raises the alignment of a record, or of one of its components, as {@code alignas} does in MSL.
 *
 * @see BufferType
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD, ElementType.TYPE})
public @interface Aligned {
    /** {@return the alignment in bytes, a power of two} */
    int value();
}
