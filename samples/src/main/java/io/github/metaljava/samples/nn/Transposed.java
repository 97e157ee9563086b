package io.github.metaljava.samples.nn;

import java.util.HashMap;
import java.util.Map;

/** Which operands of a product are stored transposed. A layer whose weights have a row for each output needs B. */
public enum Transposed {
    NEITHER,
    A,
    B,
    BOTH;

    Map<String, Object> macrosWith(Map<String, ?> others) {
        Map<String, Object> macros = new HashMap<>(others);
        macros.put("TRANSPOSE_A", this == A || this == BOTH ? 1 : 0);
        macros.put("TRANSPOSE_B", this == B || this == BOTH ? 1 : 0);
        return macros;
    }
}
