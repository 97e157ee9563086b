package io.github.metaljava.cli.runtime;

import static io.github.metaljava.apple.objc.Foundation.isNil;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.github.metaljava.apple.bindings.Bindings;
import io.github.metaljava.apple.bindings.Libraries;
import io.github.metaljava.apple.objc.Foundation;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The runtime's functions for describing itself, which the backend never needs. The libraries must be open. */
final class Introspection {
    /** Returns an {@code objc_method_description}: a selector and its types. */
    private static final FunctionDescriptor DESCRIBES_METHOD =
            FunctionDescriptor.of(MemoryLayout.structLayout(ADDRESS, ADDRESS), ADDRESS, ADDRESS, JAVA_BYTE, JAVA_BYTE);

    private final Arena arena = Arena.ofAuto();
    private final Map<String, MethodHandle> functions = new HashMap<>();

    MemorySegment protocolNamed(String name) {
        return pointer("objc_getProtocol", arena.allocateFrom(name));
    }

    MemorySegment classOf(MemorySegment object) {
        return pointer("object_getClass", object);
    }

    String nameOf(MemorySegment type) {
        return text(pointer("class_getName", type)).orElse("?");
    }

    /** Looks in the superclasses too, and first lets a class that adds its methods lazily do so. */
    Optional<String> typesInClass(MemorySegment type, Declaration message) {
        String lookup = message.kind() == Declaration.Kind.MESSAGE ? "class_getInstanceMethod" : "class_getClassMethod";
        MemorySegment method = pointer(lookup, type, message.address());
        return isNil(method) ? Optional.empty() : text(pointer("method_getTypeEncoding", method));
    }

    /** Looks among the required and the optional methods, and in the protocols that this one adopts. */
    Optional<String> typesInProtocol(MemorySegment protocol, Declaration message) {
        return typesInProtocol(protocol, message, true).or(() -> typesInProtocol(protocol, message, false));
    }

    private Optional<String> typesInProtocol(MemorySegment protocol, Declaration message, boolean required) {
        MemorySegment description = (MemorySegment) call(
                "protocol_getMethodDescription",
                DESCRIBES_METHOD,
                arena,
                protocol,
                message.address(),
                Foundation.toBool(required),
                Foundation.toBool(message.kind() == Declaration.Kind.MESSAGE));
        return text(description.getAtIndex(ADDRESS, 1));
    }

    /** Returns the object that a message which this one lacks is passed on to, or nil. */
    MemorySegment forwardingTarget(MemorySegment object, Declaration message) {
        MemorySegment question = Bindings.sel_registerName(arena.allocateFrom("forwardingTargetForSelector:"));
        return Foundation.responds(object, question)
                ? pointer("objc_msgSend", object, question, message.address())
                : MemorySegment.NULL;
    }

    /** Sends no message, so it initialises none of the thousands of classes that it looks at. */
    List<MemorySegment> descendantsOf(MemorySegment ancestor) {
        FunctionDescriptor lists = FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT);
        int capacity = (int) call("objc_getClassList", lists, MemorySegment.NULL, 0);
        MemorySegment classes = arena.allocate(ADDRESS, capacity);
        int count = Math.min(capacity, (int) call("objc_getClassList", lists, classes, capacity));
        List<MemorySegment> descendants = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            MemorySegment type = classes.getAtIndex(ADDRESS, i);
            MemorySegment parent = type;
            do {
                parent = pointer("class_getSuperclass", parent);
            } while (!isNil(parent) && parent.address() != ancestor.address());
            if (!isNil(parent)) {
                descendants.add(type);
            }
        }
        return descendants;
    }

    private static Optional<String> text(MemorySegment characters) {
        return isNil(characters)
                ? Optional.empty()
                : Optional.of(characters.reinterpret(Long.MAX_VALUE).getString(0));
    }

    /** Calls a function from pointers to a pointer. */
    private MemorySegment pointer(String function, MemorySegment... arguments) {
        MemoryLayout[] layouts = Collections.nCopies(arguments.length, ADDRESS).toArray(MemoryLayout[]::new);
        return (MemorySegment) call(function, FunctionDescriptor.of(ADDRESS, layouts), (Object[]) arguments);
    }

    private Object call(String function, FunctionDescriptor descriptor, Object... arguments) {
        MethodHandle handle = functions.computeIfAbsent(
                function, name -> Linker.nativeLinker().downcallHandle(Libraries.find(name), descriptor));
        try {
            return handle.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new LinkageError(function + " could not be called", e);
        }
    }
}
