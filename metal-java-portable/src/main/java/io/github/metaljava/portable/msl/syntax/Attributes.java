package io.github.metaljava.portable.msl.syntax;

import java.util.Set;

/** The names of MSL's attributes, by what they are for. */
public final class Attributes {
    public static final String REQUIRED_SIZE = "required_threads_per_threadgroup";

    /** The attributes that make a function a kernel, or describe one. */
    public static final Set<String> OF_KERNELS =
            Set.of("kernel", "host_name", "max_total_threads_per_threadgroup", REQUIRED_SIZE);

    /** The attributes that give a parameter its index in an argument table. */
    public static final Set<String> TABLES = Set.of("buffer", "threadgroup", "texture", "sampler");

    /** The attributes by which a thread learns where it is. */
    public static final Set<String> POSITIONS = Set.of("""
            thread_position_in_grid thread_position_in_threadgroup threadgroup_position_in_grid threads_per_grid
            threads_per_threadgroup dispatch_threads_per_threadgroup threadgroups_per_grid thread_index_in_threadgroup
            thread_index_in_simdgroup thread_index_in_quadgroup simdgroup_index_in_threadgroup
            quadgroup_index_in_threadgroup simdgroups_per_threadgroup quadgroups_per_threadgroup
            dispatch_simdgroups_per_threadgroup dispatch_quadgroups_per_threadgroup threads_per_simdgroup
            thread_execution_width""".split("\\s+", -1));

    /** These mean nothing to this device. They are kept, so that a kernel that has one can be told so. */
    public static final Set<String> UNSUPPORTED = Set.of("stage_in", "grid_size", "threadgroup_imageblock");

    /** The attributes of C++, and those of MSL that are hints or for graphics. */
    public static final Set<String> IGNORED = Set.of("""
            carries_dependency deprecated fallthrough likely no_unique_address nodiscard noreturn unlikely
            alias_implicit_imageblock alias_implicit_imageblock_color amplification_count amplification_id attribute
            barycentric_coord base_instance base_vertex center_no_perspective center_perspective centroid_no_perspective
            centroid_perspective clip_distance color depth early_fragment_tests flat fragment front_facing
            function_groups grid_origin id imageblock_data index instance_id intersection invariant
            max_total_threadgroups_per_mesh_grid mesh object patch patch_id payload point_coord point_size position
            position_in_patch primitive_culled primitive_id raster_order_group render_target_array_index
            sample_id sample_mask sample_no_perspective sample_perspective shared
            stencil stitchable user user_annotation vertex vertex_id viewport_array_index visible
            accept_intersection continue_search distance""".split("\\s+", -1));

    private Attributes() {}

    /** Returns whether an attribute says where a parameter's value comes from. */
    public static boolean isInput(String name) {
        return TABLES.contains(name) || POSITIONS.contains(name);
    }

    /** Returns whether reflection reads an attribute. */
    public static boolean isReflected(String name) {
        return OF_KERNELS.contains(name) || UNSUPPORTED.contains(name) || isInput(name);
    }
}
