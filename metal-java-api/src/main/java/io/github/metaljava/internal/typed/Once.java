package io.github.metaljava.internal.typed;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that one thread makes when it is first needed. After a failure, the next caller tries again. */
final class Once<T> {
    private final Supplier<T> maker;
    private volatile @Nullable T value;

    Once(Supplier<T> maker) {
        this.maker = maker;
    }

    T get() {
        T known = value;
        return known != null ? known : make();
    }

    private synchronized T make() {
        T made = value;
        if (made == null) {
            made = maker.get();
            value = made;
        }
        return made;
    }
}
