package io.github.metaljava.maven;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.ToolchainManager;
import org.jspecify.annotations.Nullable;

/** Compiles each <code>.metal</code> resource, and adds a typed Java interface for it to the project's sources. */
@Mojo(name = "generate", defaultPhase = LifecyclePhase.GENERATE_SOURCES, threadSafe = true)
@SuppressWarnings("NullAway.Init") // Maven sets the parameters.
public final class GenerateMojo extends AbstractMojo {
    /** The package of the generated types. */
    @Parameter(required = true)
    String packageName;

    /** The folder of resources. A file's path from here is the name by which the generated code loads it. */
    @Parameter(defaultValue = "${project.basedir}/src/main/resources")
    File resourceDirectory;

    /** Patterns of the files to take. The default is every <code>.metal</code> file. */
    @Parameter
    List<String> includes = List.of();

    /** Patterns of the files to leave out, such as those that other files include. */
    @Parameter
    List<String> excludes = List.of();

    /** Macros to define. One with no value is 1. */
    @Parameter
    Map<String, @Nullable String> macros = Map.of();

    /** More folders in which to look for headers. */
    @Parameter
    List<File> includeFolders = List.of();

    /** The version of the Metal Shading Language, such as 3.1. */
    @Parameter
    @Nullable
    String languageVersion;

    /** Patterns of the kernels' names, such as <code>gemm_*</code>. The default is every kernel. */
    @Parameter
    List<String> kernels = List.of();

    @Parameter(defaultValue = "${project}", readonly = true)
    MavenProject project;

    @Parameter(defaultValue = "${session}", readonly = true)
    MavenSession session;

    @Parameter(defaultValue = "${mojoExecution}", readonly = true)
    MojoExecution execution;

    private final ToolchainManager toolchains;

    @Inject
    public GenerateMojo(ToolchainManager toolchains) {
        this.toolchains = toolchains;
    }

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        // Each execution has folders of its own, so that none takes another's output for stale.
        String id = execution.getExecutionId();
        String name = id.equals("default") || id.equals("default-cli") ? "metal" : "metal-" + id;
        Path target = Path.of(project.getBuild().getDirectory()).normalize();
        Path output = target.resolve("generated-sources").resolve(name);
        try {
            List<Path> classPath = execution.getMojoDescriptor().getPluginDescriptor().getArtifacts().stream()
                    .map(artifact -> artifact.getFile().toPath())
                    .toList();
            Path resources = resourceDirectory.toPath().normalize();
            Generator generator =
                    new Generator(() -> Jdks.find(toolchainHomes()), classPath, options(), resources, output);
            new IncrementalBuild(generator, target.resolve("metal-java").resolve(name), getLog())
                    .update(Sources.in(resources, given(includes), given(excludes)));
        } catch (IOException | UncheckedIOException e) {
            throw new MojoExecutionException("Could not generate Java for the kernels: " + e, e);
        } catch (InvalidPathException e) {
            throw new MojoExecutionException(
                    "Java cannot write the name %s in the locale's encoding. Start Maven with LC_ALL=C.UTF-8."
                            .formatted(e.getInput()),
                    e);
        }
        project.addCompileSourceRoot(output.toString());
    }

    private List<String> options() {
        List<String> options = new ArrayList<>(List.of("--package=" + packageName));
        given(includeFolders).forEach(folder -> options.add("-I=" + folder));
        new TreeMap<>(macros).forEach((name, value) -> options.add("-D=" + name + (value == null ? "" : "=" + value)));
        if (languageVersion != null) {
            options.add("--std=" + languageVersion);
        }
        given(kernels).forEach(pattern -> options.add("--kernels=" + pattern));
        return options;
    }

    /** Maven turns an empty element into null. */
    private static <T> List<T> given(List<T> elements) {
        return elements.stream().filter(Objects::nonNull).toList();
    }

    /** The one that the build has selected comes first, then those of toolchains.xml. */
    private Stream<Path> toolchainHomes() {
        return Stream.concat(
                        Stream.ofNullable(toolchains.getToolchainFromBuildContext("jdk", session)),
                        toolchains.getToolchains(session, "jdk", null).stream())
                .flatMap(toolchain -> Stream.ofNullable(toolchain.findTool("java")))
                .map(java -> Path.of(java).resolve("../..").normalize());
    }
}
