package io.github.metaljava.internal.model;

import io.github.metaljava.internal.layout.ArgumentWriter;
import org.jspecify.annotations.Nullable;

/**
 * Where a Java call has the argument for one of a kernel's parameters.
 *
 * @param position counts among all of the call's arguments, and is -1 if the call has none for the slot
 * @param takesNull whether the parameter may be left out
 * @param writer lays the value out, if a method's signature has settled its class
 */
public record ArgumentSource(
        Slot slot,
        int position,
        boolean takesNull,
        @Nullable ArgumentWriter writer) {}
