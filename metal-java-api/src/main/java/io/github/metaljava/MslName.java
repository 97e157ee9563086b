package io.github.metaljava;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names the kernel that a method of a bound interface runs, or the kernel's parameter that one of its parameters is for.
 *
 * <p>A method that names its parameters may have them in any order, and leaves out any that the kernel never uses. It
 * also takes null for those.
 *
 * @see Library#bind(Class)
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.PARAMETER})
public @interface MslName {
    /**
     * {@return the name in MSL} An element of an array of textures is {@code "layers[1]"}, and any parameter can go by
     * its place, as in {@code "buffer(3)"}.
     */
    String value();

    /** {@return whether a function constant may remove this parameter, in which case its argument is ignored} */
    boolean conditional() default false;
}
