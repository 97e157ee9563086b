package io.github.metaljava.portable.msl;

import io.github.metaljava.internal.msl.Scalar;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The specification's rules for the types that one kernel's thread positions may have together. */
final class PositionTypes {
    private static final List<Set<ThreadAttribute>> OF_ONE_TYPE = List.of(
            Set.of(ThreadAttribute.THREAD_POSITION_IN_GRID, ThreadAttribute.THREADS_PER_GRID),
            Set.of(
                    ThreadAttribute.THREAD_POSITION_IN_THREADGROUP,
                    ThreadAttribute.THREADS_PER_THREADGROUP,
                    ThreadAttribute.DISPATCH_THREADS_PER_THREADGROUP));

    private PositionTypes() {}

    /** Returns what is wrong with them, if anything is. */
    static Optional<String> problem(List<Parameter.Position> positions) {
        List<Parameter.Position> sized =
                positions.stream().filter(each -> each.attribute().axes() > 1).toList();
        if (sized.stream().map(each -> each.type().rows()).distinct().count() > 1) {
            return Optional.of(
                    "a kernel's positions and sizes must all be scalars, or all be vectors of one width, but "
                            + describe(sized));
        }
        for (Set<ThreadAttribute> attributes : OF_ONE_TYPE) {
            List<Parameter.Position> given = positions.stream()
                    .filter(each -> attributes.contains(each.attribute()))
                    .toList();
            if (given.stream().map(Parameter.Position::type).distinct().count() > 1) {
                return Optional.of("a position and its size must have one type, but " + describe(given));
            }
        }
        return has(positions, ThreadAttribute.THREAD_POSITION_IN_THREADGROUP, Scalar.UINT)
                        && has(positions, ThreadAttribute.THREAD_INDEX_IN_THREADGROUP, Scalar.USHORT)
                ? Optional.of("[[thread_index_in_threadgroup]] must be uint, as [[thread_position_in_threadgroup]] is")
                : Optional.empty();
    }

    private static boolean has(List<Parameter.Position> positions, ThreadAttribute attribute, Scalar scalar) {
        return positions.stream()
                .anyMatch(each -> each.attribute() == attribute && each.type().scalar() == scalar);
    }

    private static String describe(List<Parameter.Position> positions) {
        return positions.stream()
                .map(each -> "[[" + each.attribute() + "]] is " + each.type().scalar()
                        + (each.type().rows() > 1 ? String.valueOf(each.type().rows()) : ""))
                .collect(Collectors.joining(", "));
    }
}
