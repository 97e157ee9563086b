package io.github.metaljava.junit;

import io.github.metaljava.Device;
import io.github.metaljava.DeviceInfo;
import io.github.metaljava.internal.tools.Internals;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.AfterClassTemplateInvocationCallback;
import org.junit.jupiter.api.extension.BeforeClassTemplateInvocationCallback;
import org.junit.jupiter.api.extension.ClassTemplateInvocationContext;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;

/**
 * Gives the methods of a {@link DeviceClass} their device. JUnit would call {@code @BeforeAll} and {@code @AfterAll}
 * methods once around all the runs of the class, so those calls are skipped, and each {@link Run} makes its own.
 */
final class SharedDevice implements ParameterResolver, InvocationInterceptor {
    private static final ExtensionContext.Namespace NAMESPACE = ExtensionContext.Namespace.create(SharedDevice.class);

    /** Returns the device of the class that is running, if it shares one. */
    static Optional<Device> of(ExtensionContext context) {
        return Optional.ofNullable(context.getStore(NAMESPACE).get(Device.class, Device.class));
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return DeviceRun.takesDevice(parameter);
    }

    /** Only a call that will be skipped gets null. */
    @Override
    public @Nullable Device resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return of(context).orElse(null);
    }

    @Override
    public void interceptBeforeAllMethod(
            Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        skipInDeviceClass(call, context);
    }

    @Override
    public void interceptAfterAllMethod(
            Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        skipInDeviceClass(call, context);
    }

    private static void skipInDeviceClass(Invocation<Void> call, ExtensionContext context) throws Throwable {
        if (AnnotationSupport.isAnnotated(context.getTestClass(), DeviceClass.class)) {
            call.skip();
        } else {
            call.proceed();
        }
    }

    /** One run of a class, with its device. */
    static final class Run
            implements ClassTemplateInvocationContext,
                    BeforeClassTemplateInvocationCallback,
                    AfterClassTemplateInvocationCallback {
        private final DeviceInfo info;

        /** Null if an enclosing class has opened the device, or if it could not be opened. */
        private @Nullable Device opened;

        Run(DeviceInfo info) {
            this.info = info;
        }

        @Override
        public String getDisplayName(int invocationIndex) {
            return info.toString();
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(this);
        }

        @Override
        public void beforeClassTemplateInvocation(ExtensionContext context) {
            if (isOwn(context)) {
                if (of(context).isEmpty()) {
                    opened = DeviceRun.open(info);
                    context.getStore(NAMESPACE).put(Device.class, opened);
                    Internals.get().trackLeaks(opened);
                }
                call(BeforeAll.class, HierarchyTraversalMode.TOP_DOWN, context);
            }
        }

        @Override
        public void afterClassTemplateInvocation(ExtensionContext context) {
            if (isOwn(context) && of(context).isPresent()) {
                try (Device _ = opened) {
                    call(AfterAll.class, HierarchyTraversalMode.BOTTOM_UP, context);
                }
            }
        }

        @Override
        public void prepareInvocation(ExtensionContext context) {
            context.getStore(NAMESPACE).put(Run.class, this);
        }

        /** JUnit also tells this run about the runs of a nested class. */
        private boolean isOwn(ExtensionContext context) {
            return equals(context.getStore(NAMESPACE).get(Run.class));
        }

        private static void call(
                Class<? extends Annotation> kind, HierarchyTraversalMode order, ExtensionContext context) {
            for (Method method : AnnotationSupport.findAnnotatedMethods(context.getRequiredTestClass(), kind, order)) {
                context.getExecutableInvoker()
                        .invoke(method, context.getTestInstance().orElse(null));
            }
        }
    }
}
