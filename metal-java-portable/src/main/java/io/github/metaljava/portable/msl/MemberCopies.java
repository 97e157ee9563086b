package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.ir.IrModule;
import io.github.metaljava.portable.ir.Metadata.Node;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.msl.rewrite.GeneratedNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the classes whose members or bases would not be copied as they are in MSL. */
final class MemberCopies {
    private static final String ASSIGNMENT = "operator=";

    private final String libraryFolder;
    private final boolean assignment;

    private MemberCopies(String libraryFolder, boolean assignment) {
        this.libraryFolder = libraryFolder;
        this.assignment = assignment;
    }

    /** Returns a diagnostic for each that is used. */
    static List<String> find(String ir, IrModule module, String libraryFolder) {
        if (!ir.contains(GeneratedNames.BYTEWISE_COPY) && !ir.contains(GeneratedNames.COPIES_DIFFER)) {
            return List.of();
        }
        List<String> errors = new ArrayList<>();
        for (Annotation annotation : Annotation.ofGlobals(module)) {
            if (annotation.name().equals(GeneratedNames.BYTEWISE_COPY)
                    && annotation.target() instanceof Value.Global function) {
                module.debugInfo(function.name())
                        .flatMap(copy -> copy.node("scope")
                                .flatMap(new MemberCopies(
                                        libraryFolder, copy.text("name").equals(ASSIGNMENT))::partWithOwnCopy))
                        .ifPresent(part -> errors.add(annotation
                                .line()
                                .error("this device cannot default this copy, since '" + part.text("name")
                                        + "' has one of its own: write out the copy of each member")));
            }
        }
        module.nodes("DW_TAG_member", "DW_TAG_inheritance")
                .forEach(part -> overloadedPart(part, libraryFolder).ifPresent(errors::add));
        return errors.stream().distinct().sorted().toList();
    }

    /** An implicit copy takes the {@code thread} overload of each part, wherever the objects are. */
    private static Optional<String> overloadedPart(Node part, String libraryFolder) {
        if (part.text("flags").contains("StaticMember") || part.text("name").equals(GeneratedNames.THREADGROUP_VALUE)) {
            return Optional.empty();
        }
        return underlying(part)
                .filter(type -> type.nodes("elements").stream()
                        .anyMatch(each -> each.text("name").startsWith(GeneratedNames.COPIES_DIFFER)))
                .flatMap(type -> part.line()
                        .or(() -> part.node("scope").flatMap(Node::line))
                        .filter(line -> !line.file().contains(libraryFolder))
                        .or(type::line)
                        .map(line -> line.error("this device cannot choose between the copies of '" + type.text("name")
                                + "' for a member or a base: default them all, or give them one body that only copies"
                                + " fields of built-in types")));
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
