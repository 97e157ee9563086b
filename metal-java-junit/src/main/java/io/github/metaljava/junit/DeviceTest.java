package io.github.metaljava.junit;

import io.github.metaljava.Device;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks a test, in place of {@code @Test}, that runs once on each device present. {@code -Dmetal.device=ID} narrows that to
 * one.
 *
 * <p>A {@link Device} parameter gets a new handle, which is closed after the test. The test's {@code @BeforeEach} and
 * {@code @AfterEach} methods can take the same handle. In a {@link DeviceClass} it gets the handle of the class instead.
 *
 * <p>On the CPU device its kernels get the {@linkplain io.github.metaljava.KernelChecks#THOROUGH thorough checks}, unless
 * their options or {@code -Dmetal.checks} name another level.
 *
 * <p>With no device at all the test fails, so that a broken setup does not pass for a green build. JUnit's configuration
 * parameter {@code metal.skipWithoutDevice=true}, which may be a system property, skips it instead.
 *
 * {@snippet class=snippets.Testing region=test}
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@TestTemplate
@ExtendWith(EachDevice.class)
public @interface DeviceTest {
    /**
     * {@return the ids of the devices to run on, or none for all} {@code cuda} also stands for {@code cuda:1}. If none of
     * them is present, the test is skipped.
     */
    String[] devices() default {};

    /** {@return whether a buffer, texture or heap that the test has not closed makes it fail} */
    boolean failOnLeak() default true;
}
