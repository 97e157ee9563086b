package io.github.metaljava.apple.bindings;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The generated classes as they really link, on libraries that register a selector by copying its name. */
final class Generated {
    static {
        java.lang.foreign.SymbolLookup libc =
                java.lang.foreign.Linker.nativeLinker().defaultLookup();
        Libraries.use(name -> libc.find(name.equals("sel_registerName") ? "strdup" : "abort"));
    }

    private Generated() {}

    static FunctionDescriptor descriptor(String function) {
        return (FunctionDescriptor) get("Bindings", function + "$descriptor");
    }

    /** Returns the name that the message registers with the runtime. */
    static String selector(String message) {
        return ((MemorySegment) get("Bindings", message + "$address")).getString(0);
    }

    static GroupLayout layout(String struct) {
        return (GroupLayout) get(struct, "layout");
    }

    static Map<String, Long> constants() {
        Set<String> functions = functions();
        Map<String, Long> constants = new TreeMap<>();
        for (Method method : Bindings.class.getDeclaredMethods()) {
            String name = method.getName();
            if (Modifier.isPublic(method.getModifiers()) && !name.contains("$") && !functions.contains(name)) {
                // The header's only enum of 32 bits is unsigned.
                Number value = (Number) get("Bindings", name);
                constants.put(name, value instanceof Integer bits ? Integer.toUnsignedLong(bits) : value.longValue());
            }
        }
        return constants;
    }

    static Set<String> functions() {
        return Stream.of(Bindings.class.getMethods())
                .map(Method::getName)
                .filter(name -> name.endsWith("$descriptor"))
                .map(name -> name.replace("$descriptor", ""))
                .collect(Collectors.toSet());
    }

    private static Object get(String className, String method) {
        try {
            return Class.forName(Bindings.class.getPackageName() + "." + className)
                    .getMethod(method)
                    .invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(className + "." + method + " does not work. Run bin/generate-bindings", e);
        }
    }
}
