package io.github.metaljava.portable.air;

/** Why a kernel cannot be translated. The message continues a sentence that starts with the kernel's name. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Refusal(String message) {
        super(message);
    }

    /** The kernel may be sound, but it needs something that the portable devices lack. */
    static Refusal unsupported(String what) {
        return new Refusal(what + ", which is not supported on this device");
    }

    /** No compiler of Apple's would have written this. */
    static Refusal damaged(String why) {
        return new Refusal("is damaged: " + why);
    }
}
