package io.github.metaljava;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names the MSL scalar, vector or matrix that a record component stands for, such as {@code "half"},
 * {@code "packed_float3"} or {@code "float4x3"}. With {@link ArrayLength} it names the array's element. On a record it
 * makes the whole record a vector or a matrix, and on an enum it names the underlying integer type.
 *
 * <p>A vector is a record or a primitive array with as many components. A matrix is a record of columns, or a
 * {@code float[]} that lists one column after another. Neither includes padding.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD, ElementType.TYPE})
public @interface MslType {
    /** {@return the name in MSL} */
    String value();
}
