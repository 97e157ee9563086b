package io.github.metaljava.cli.runtime;

import static io.github.metaljava.apple.objc.Foundation.isNil;

import io.github.metaljava.apple.objc.Foundation;
import io.github.metaljava.apple.objc.MacOs;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Checks a declaration without sending its message. The libraries must be open, and so must an autorelease pool. */
public final class RuntimeComparison {
    /** A capture proxy may hold a validation proxy, which holds the driver's object. */
    private static final int MAX_PROXIES = 8;

    /** Only work that goes wrong gives such an object. */
    private static final Set<String> MADE_BY_FAULTS = Set.of("MTLFunctionLog", "MTLCommandBufferEncoderInfo");

    private final Introspection runtime = new Introspection();
    private final Map<String, List<MemorySegment>> descendants = new HashMap<>();
    private final MacOs macOs;

    public RuntimeComparison(MacOs macOs) {
        this.macOs = macOs;
    }

    /** Asks the libraries for a function, and the class or protocol of its name for a message. */
    public Finding withItsOwner(Declaration declaration) {
        if (!macOs.has(declaration.since())) {
            return tooNew(declaration);
        }
        if (declaration.kind() == Declaration.Kind.FUNCTION) {
            return exported(declaration);
        }
        String owner = declaration.owner();
        MemorySegment type = Foundation.classNamed(owner);
        MemorySegment protocol = runtime.protocolNamed(owner);
        SortedMap<String, String> encodings = new TreeMap<>();
        if (!isNil(protocol)) {
            runtime.typesInProtocol(protocol, declaration).ifPresent(types -> encodings.put("<" + owner + ">", types));
        }
        if (!isNil(type)) {
            runtime.typesInClass(type, declaration).ifPresent(types -> encodings.put(owner, types));
        }
        // Metal's public classes are mostly abstract: alloc gives an instance of a private subclass.
        if (encodings.isEmpty() && !isNil(type) && declaration.kind() == Declaration.Kind.MESSAGE) {
            for (MemorySegment subclass : descendants.computeIfAbsent(owner, _ -> runtime.descendantsOf(type))) {
                runtime.typesInClass(subclass, declaration)
                        .ifPresent(types -> encodings.put(runtime.nameOf(subclass), types));
            }
        }
        if (!encodings.isEmpty()) {
            return compare(declaration, encodings);
        }
        String absence = isNil(type) && isNil(protocol)
                ? "The runtime has no class or protocol " + owner
                : owner + " has no such method";
        // A protocol is registered only once a class that adopts it is loaded, and that may be a driver's.
        return SampleObjects.cover(declaration) || (isNil(protocol) && MADE_BY_FAULTS.contains(owner))
                ? Finding.undecided(absence + ", so only a live object can tell.")
                : Finding.contradicted(absence + ".");
    }

    /** Asks an object that the message is meant for. Its class is private, and may be a proxy's. */
    public Finding withObject(Declaration message, MemorySegment object) {
        if (!macOs.has(message.since())) {
            return tooNew(message);
        }
        String route = "";
        MemorySegment receiver = object;
        for (int depth = 0; depth < MAX_PROXIES && !isNil(receiver); depth++) {
            MemorySegment type = runtime.classOf(receiver);
            route += (depth == 0 ? "" : " > ") + runtime.nameOf(type);
            Optional<String> types = runtime.typesInClass(type, message);
            if (types.isPresent()) {
                return compare(message, new TreeMap<>(Map.of(route, types.get())));
            }
            receiver = runtime.forwardingTarget(receiver, message);
        }
        return Foundation.responds(object, message.address())
                ? Finding.confirmed(route + " forwards it, and tells no types")
                : Finding.contradicted(route + " does not answer it.");
    }

    private static Finding tooNew(Declaration declaration) {
        return Finding.undecided(
                "It needs macOS %s.%s.".formatted(declaration.since() / 100, declaration.since() % 100));
    }

    private static Finding exported(Declaration function) {
        try {
            return isNil(function.address())
                    ? Finding.contradicted("Its address is 0.")
                    : Finding.confirmed("exported");
        } catch (LinkageError _) {
            return Finding.contradicted("No open library exports it.");
        }
    }

    /** Takes an encoding for each class or protocol that has the method. */
    private static Finding compare(Declaration message, SortedMap<String, String> encodings) {
        for (Map.Entry<String, String> found : encodings.entrySet()) {
            Optional<String> mismatch = TypeEncoding.mismatch(message.descriptor(), found.getValue());
            if (mismatch.isPresent()) {
                return Finding.contradicted(
                        "%s has it as %s: %s.".formatted(found.getKey(), found.getValue(), mismatch.get()));
            }
        }
        return Finding.confirmed(encodings.entrySet().stream()
                .map(found -> found.getKey() + " " + found.getValue())
                .collect(Collectors.joining(", ")));
    }
}
