package io.github.metaljava.cli.selftest;

import java.util.Map;

/** Whether a child runs with Metal's validation layer. The variables are those of {@code man MetalValidation}. */
enum ValidationMode {
    PLAIN("plain", Map.of()),

    /** An error aborts, so that it is caught whatever its words. A warning is printed. */
    VALIDATED(
            "validated",
            Map.of(
                    "MTL_DEBUG_LAYER", "1",
                    "MTL_DEBUG_LAYER_ERROR_MODE", "assert",
                    "MTL_DEBUG_LAYER_WARNING_MODE", "nslog"));

    private final String word;

    @SuppressWarnings("ImmutableEnumChecker") // Map.of is immutable.
    private final Map<String, String> variables;

    ValidationMode(String word, Map<String, String> variables) {
        this.word = word;
        this.variables = variables;
    }

    /** Whether a mode sets or clears the variable, whatever the user's environment says. */
    static boolean decides(String variable) {
        return variable.matches("MTL_(DEBUG_LAYER|SHADER_VALIDATION|LOG_|CAPTURE_ENABLED).*")
                || variable.equals("METAL_DEVICE_WRAPPER_TYPE");
    }

    void applyTo(Map<String, String> environment) {
        environment.keySet().removeIf(ValidationMode::decides);
        environment.putAll(variables);
    }

    @Override
    public String toString() {
        return word;
    }
}
