package io.github.metaljava;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A condition that a call must meet. {@code -Dmetal.validation.skip=ID,...} switches rules off for the devices opened
 * from then on, except the rules that the library itself depends on.
 */
public final class Rule {
    private static final Map<String, Rule> ALL = new LinkedHashMap<>();

    static final Rule BUFFER_ZERO_LENGTH = fixed("buffer-zero-length");
    static final Rule BUFFER_OVER_MAX_LENGTH = optional("buffer-over-max-length");
    static final Rule BUFFER_TYPE_INVALID = fixed("buffer-type-invalid");
    static final Rule VIEW_NOT_WHOLE_ELEMENTS = optional("view-not-whole-elements");
    static final Rule ARRAY_TOO_LARGE = fixed("array-too-large");
    static final Rule HOST_WRITE_BEFORE_COMMIT = optional("host-write-before-commit");

    static final Rule PRIVATE_BUFFER_CONTENTS = fixed("private-buffer-contents");
    static final Rule READ_ONLY_BUFFER_WRITTEN = fixed("read-only-buffer-written");
    static final Rule NOCOPY_POINTER_UNALIGNED = fixed("nocopy-pointer-unaligned");
    static final Rule NOCOPY_LENGTH_UNALIGNED = optional("nocopy-length-unaligned");

    static final Rule HEAP_DESCRIPTOR_UNSUPPORTED = fixed("heap-descriptor-unsupported");
    static final Rule HEAP_MODE_MISMATCH = fixed("heap-mode-mismatch");
    static final Rule HEAP_PLACEMENT_OFFSET_INVALID = fixed("heap-placement-offset-invalid");

    static final Rule COPY_OUT_OF_RANGE = fixed("copy-out-of-range");
    static final Rule COPY_OVERLAPPING = fixed("copy-overlapping");
    static final Rule COPY_OR_FILL_NOT_MULTIPLE_OF_4 = optional("copy-or-fill-not-multiple-of-4");
    static final Rule FILL_EMPTY_RANGE = fixed("fill-empty-range");

    static final Rule TEXTURE_DESCRIPTOR_INCONSISTENT = fixed("texture-descriptor-inconsistent");
    static final Rule TEXTURE_TOO_LARGE = fixed("texture-too-large");
    static final Rule TEXTURE_CPU_REGION_OR_STRIDE = fixed("texture-cpu-region-or-stride");
    static final Rule TEXTURE_COPY_OUTSIDE_LEVEL = fixed("texture-copy-outside-level");
    static final Rule TEXTURE_COPY_LAYOUT_INVALID = fixed("texture-copy-layout-invalid");
    static final Rule TEXTURE_OR_SAMPLER_INDEX_OUT_OF_RANGE = fixed("texture-or-sampler-index-out-of-range");
    static final Rule TEXTURE_BINDING_MISSING = optional("texture-binding-missing");
    static final Rule SAMPLER_BINDING_MISSING = fixed("sampler-binding-missing");
    static final Rule SAMPLER_DESCRIPTOR_INCONSISTENT = fixed("sampler-descriptor-inconsistent");
    static final Rule TEXTURE_TYPE_MISMATCH = optional("texture-type-mismatch");
    static final Rule TEXTURE_FORMAT_MISMATCH = optional("texture-format-mismatch");
    static final Rule TEXTURE_WRITE_WITHOUT_USAGE = optional("texture-write-without-usage");
    static final Rule TEXTURE_READ_WITHOUT_USAGE = optional("texture-read-without-usage");
    static final Rule TEXTURE_READ_WRITE_UNSUPPORTED = optional("texture-read-write-unsupported");

    static final Rule EVENT_WITH_OPEN_ENCODER = fixed("event-with-open-encoder");
    static final Rule EVENT_VALUE_LOWERED = optional("event-value-lowered");
    static final Rule FENCE_WAIT_AFTER_UPDATE = optional("fence-wait-after-update");

    static final Rule MATRIX_EMPTY = fixed("matrix-empty");
    static final Rule MATRIX_STRIDE_INVALID = fixed("matrix-stride-invalid");
    static final Rule MATRIX_BUFFER_TOO_SMALL = fixed("matrix-buffer-too-small");
    static final Rule MATMUL_EXCEEDS_MATRIX = fixed("matmul-exceeds-matrix");
    static final Rule MATMUL_INPUT_TYPE_UNSUPPORTED = fixed("matmul-input-type-unsupported");
    static final Rule MATMUL_MIXED_INPUT_TYPES = fixed("matmul-mixed-input-types");
    static final Rule MATMUL_RESULT_OVERLAPS = optional("matmul-result-overlaps");
    static final Rule MATMUL_OFFSET_OVERFLOW = optional("matmul-offset-overflow");

    static final Rule TENSOR_TYPE_INVALID = fixed("tensor-type-invalid");
    static final Rule GRAPH_PACKAGE_INVALID = fixed("graph-package-invalid");
    static final Rule GRAPH_PACKAGE_UNLOADABLE = fixed("graph-package-unloadable");
    static final Rule GRAPH_SHAPES_INCOMPATIBLE = fixed("graph-shapes-incompatible");
    static final Rule NDARRAY_BUFFER_TOO_SMALL = fixed("ndarray-buffer-too-small");

    static final Rule CAPTURE_NOT_ENABLED = fixed("capture-not-enabled");
    static final Rule CAPTURE_OUTPUT_INVALID = fixed("capture-output-invalid");
    static final Rule CAPTURE_ALREADY_RUNNING = fixed("capture-already-running");

    static final Rule METALLIB_INVALID = fixed("metallib-invalid");
    static final Rule METALLIB_WRONG_PLATFORM = optional("metallib-wrong-platform");
    static final Rule SOURCE_TOO_LARGE = fixed("source-too-large");
    static final Rule COMPILE_OPTION_INVALID = fixed("compile-option-invalid");
    static final Rule HELPER_UNAVAILABLE = optional("helper-unavailable");
    static final Rule LANGUAGE_VERSION_TOO_NEW = optional("language-version-too-new");
    static final Rule FUNCTION_NAME_NOT_FOUND = fixed("function-name-not-found");
    static final Rule FUNCTION_CONSTANT_MISSING = optional("function-constant-missing");
    static final Rule FUNCTION_CONSTANT_NAME_UNKNOWN = optional("function-constant-name-unknown");
    static final Rule KERNEL_INTERFACE_MISMATCH = fixed("kernel-interface-mismatch");

    static final Rule SECOND_ENCODER_WHILE_OPEN = fixed("second-encoder-while-open");
    static final Rule ENCODE_AFTER_END = fixed("encode-after-end");
    static final Rule COMMAND_BUFFER_SHARED_BY_THREADS = fixed("command-buffer-shared-by-threads");
    static final Rule COMMIT_TWICE = fixed("commit-twice");
    static final Rule COMMIT_WITH_OPEN_ENCODER = fixed("commit-with-open-encoder");
    static final Rule COMMAND_BUFFER_FULL = fixed("command-buffer-full");

    static final Rule ARGUMENT_COUNT_MISMATCH = fixed("argument-count-mismatch");
    static final Rule VALUE_TYPE_MISMATCH = fixed("value-type-mismatch");
    static final Rule VALUE_OUT_OF_RANGE = fixed("value-out-of-range");
    static final Rule VALUE_FIELDS_MISMATCH = fixed("value-fields-mismatch");
    static final Rule ELEMENT_TYPE_MISMATCH = optional("element-type-mismatch");
    static final Rule STRUCT_LAYOUT_MISMATCH = optional("struct-layout-mismatch");
    static final Rule PARAMETER_KIND_UNSUPPORTED = optional("parameter-kind-unsupported");
    static final Rule BUFFER_BINDING_MISSING = optional("buffer-binding-missing");
    static final Rule BINDING_SMALLER_THAN_ARGUMENT = optional("binding-smaller-than-argument");
    static final Rule DEVICE_OFFSET_MISALIGNED = optional("device-offset-misaligned");
    static final Rule CONSTANT_OFFSET_MISALIGNED = optional("constant-offset-misaligned");
    static final Rule INDIRECT_RESOURCE_NOT_DECLARED = optional("indirect-resource-not-declared");
    static final Rule BUFFER_INDEX_OUT_OF_RANGE = fixed("buffer-index-out-of-range");
    static final Rule SET_BYTES_TOO_LONG = fixed("set-bytes-too-long");
    static final Rule SET_BYTES_NULL_POINTER = fixed("set-bytes-null-pointer");
    static final Rule SET_BYTES_TO_WRITABLE_ARGUMENT = optional("set-bytes-to-writable-argument");
    static final Rule EXTENT_INVALID = fixed("extent-invalid");
    static final Rule BUFFER_SHORTER_THAN_EXTENT = optional("buffer-shorter-than-extent");

    static final Rule DISPATCH_WITHOUT_PIPELINE = fixed("dispatch-without-pipeline");
    static final Rule EMPTY_GRID = optional("empty-grid");
    static final Rule INDIRECT_OFFSET_MISALIGNED = optional("indirect-offset-misaligned");
    static final Rule INDIRECT_BUFFER_TOO_SMALL = fixed("indirect-buffer-too-small");
    static final Rule EMPTY_GROUP = fixed("empty-group");
    static final Rule GRID_TOO_LARGE = fixed("grid-too-large");
    static final Rule GROUP_SIZE_MISSING = optional("group-size-missing");
    static final Rule THREADGROUP_OVER_DEVICE_LIMIT = optional("threadgroup-over-device-limit");
    static final Rule THREADGROUP_OVER_PIPELINE_LIMIT = optional("threadgroup-over-pipeline-limit");
    static final Rule NON_UNIFORM_DISPATCH_UNSUPPORTED = optional("non-uniform-dispatch-unsupported");

    static final Rule THREADGROUP_INDEX_OUT_OF_RANGE = fixed("threadgroup-index-out-of-range");
    static final Rule THREADGROUP_LENGTH_NOT_MULTIPLE_OF_16 = optional("threadgroup-length-not-multiple-of-16");
    static final Rule THREADGROUP_LENGTH_OVER_LIMIT = optional("threadgroup-length-over-limit");
    static final Rule THREADGROUP_TOTAL_OVER_LIMIT = optional("threadgroup-total-over-limit");
    static final Rule THREADGROUP_LENGTH_BELOW_ELEMENT = optional("threadgroup-length-below-element");
    static final Rule THREADGROUP_LENGTH_NOT_SET = optional("threadgroup-length-not-set");

    static final Rule NEGATIVE_SIZE = fixed("negative-size");
    static final Rule FEATURE_UNSUPPORTED = fixed("feature-unsupported");
    static final Rule USE_AFTER_CLOSE = fixed("use-after-close");
    static final Rule WRONG_DEVICE = fixed("wrong-device");
    static final Rule VALIDATION_SKIP_INVALID = fixed("validation-skip-invalid");

    private final String id;
    private final boolean optional;

    private Rule(String id, boolean optional) {
        this.id = id;
        this.optional = optional;
        ALL.put(id, this);
    }

    private static Rule optional(String id) {
        return new Rule(id, true);
    }

    /** Makes a rule without which the library could not go on, or could harm its own memory. */
    private static Rule fixed(String id) {
        return new Rule(id, false);
    }

    static Collection<Rule> all() {
        return Collections.unmodifiableCollection(ALL.values());
    }

    static Optional<Rule> byId(String id) {
        return Optional.ofNullable(ALL.get(id));
    }

    boolean canBeSkipped() {
        return optional;
    }

    /** Returns the exception for a rule that is never skipped. The others go through {@link Validator}. */
    ValidationException broken(String message) {
        return new ValidationException(this, message);
    }

    /** {@return the rule's lasting name, such as {@code buffer-binding-missing}} */
    public String id() {
        return id;
    }

    @Override
    public String toString() {
        return id;
    }
}
