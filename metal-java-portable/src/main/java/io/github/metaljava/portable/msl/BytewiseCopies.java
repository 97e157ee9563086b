package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.ir.IrModule;
import io.github.metaljava.portable.ir.Metadata.Node;
import io.github.metaljava.portable.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a defaulted copy that was written out as a copy of bytes, although a member or a base copies in its own way. */
final class BytewiseCopies {
    static final String MARK = "msl.bytewise";

    private static final String ASSIGNMENT = "operator=";

    private final String libraryFolder;
    private final boolean assignment;

    private BytewiseCopies(String libraryFolder, boolean assignment) {
        this.libraryFolder = libraryFolder;
        this.assignment = assignment;
    }

    /** Returns a diagnostic for each that is used. */
    static List<String> find(String ir, String libraryFolder) {
        if (!ir.contains(MARK)) {
            return List.of();
        }
        IrModule module = new IrModule(ir);
        List<String> errors = new ArrayList<>();
        for (Annotation annotation : Annotation.ofGlobals(module)) {
            if (annotation.name().equals(MARK) && annotation.target() instanceof Value.Global function) {
                module.debugInfo(function.name())
                        .flatMap(copy -> copy.node("scope")
                                .flatMap(new BytewiseCopies(
                                        libraryFolder, copy.text("name").equals(ASSIGNMENT))::partWithOwnCopy))
                        .ifPresent(part -> errors.add(annotation
                                .line()
                                .error("this device cannot default this copy, since '" + part.text("name")
                                        + "' has one of its own: write out the copy of each member")));
            }
        }
        return errors.stream().distinct().toList();
    }

    private Optional<Node> partWithOwnCopy(Node type) {
        return type.nodes("elements").stream()
                .filter(each -> each.text("tag").matches("DW_TAG_(member|inheritance)"))
                .filter(each -> !each.text("flags").contains("StaticMember"))
                .flatMap(each -> underlying(each).stream())
                .flatMap(part -> copiesItself(part) ? Stream.of(part) : partWithOwnCopy(part).stream())
                .findFirst();
    }

    /** Returns the type that a member, an array or a reference has, under any aliases. */
    private static Optional<Node> underlying(Node node) {
        return node.node("baseType")
                .flatMap(DataType::unqualified)
                .flatMap(type -> type.text("tag").equals("DW_TAG_array_type") ? underlying(type) : Optional.of(type));
    }

    private boolean copiesItself(Node type) {
        if (type.line().filter(line -> !line.file().contains(libraryFolder)).isEmpty()) {
            return false;
        }
        if (!assignment) {
            return type.text("flags").contains("DIFlagTypePassByReference");
        }
        return type.nodes("elements").stream()
                .filter(each -> each.text("name").equals(ASSIGNMENT)
                        && !each.text("flags").contains("Artificial"))
                .flatMap(each -> each.node("type").stream())
                .anyMatch(signature ->
                        underlying(signature.nodes("types").getLast()).equals(Optional.of(type)));
    }
}
