package io.github.metaljava.portable.msl;

import java.util.Locale;

/** MSL's address spaces, with the numbers that the front end's target gives them. */
public enum AddressSpace {
    THREAD(0),
    DEVICE(1),
    THREADGROUP(3),
    CONSTANT(4);

    private final int number;

    AddressSpace(int number) {
        this.number = number;
    }

    /** Returns the space with this number. One that MSL does not have counts as {@code thread}. */
    public static AddressSpace of(int number) {
        for (AddressSpace space : values()) {
            if (space.number == number) {
                return space;
            }
        }
        return THREAD;
    }

    public int number() {
        return number;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
