package io.github.metaljava;

import com.sun.source.doctree.DocCommentTree;
import com.sun.source.doctree.DocTree;
import com.sun.source.doctree.LinkTree;
import com.sun.source.doctree.UnknownBlockTagTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.DocTreePath;
import com.sun.source.util.DocTrees;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Reads the rule tags from the API's source. The doclet does too, but a published module cannot depend on it. */
final class RuleTags {
    private static final String PACKAGE = "io.github.metaljava.";
    private static final Path SOURCE =
            Path.of(System.getProperty("project.root"), "metal-java-api/src/main/java/io/github/metaljava");

    private final JavacTask task;
    private final DocTrees trees;

    RuleTags() throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        try (Stream<Path> all = Files.list(SOURCE)) {
            List<Path> sources = all.filter(Files::isRegularFile).toList();
            task = (JavacTask) compiler.getTask(
                    null, files, null, List.of("-proc:none"), null, files.getJavaFileObjectsFromPaths(sources));
        }
        trees = DocTrees.instance(task);
    }

    /** Returns the ids that a method's tags name or link to. */
    Set<String> of(Element method) {
        Set<String> ids = new HashSet<>();
        DocCommentTree comment = trees.getDocCommentTree(method);
        for (DocTree block : comment == null ? List.<DocTree>of() : comment.getBlockTags()) {
            if (block instanceof UnknownBlockTagTree tag && tag.getTagName().equals("rule")) {
                for (DocTree part : tag.getContent()) {
                    ids.addAll(
                            part instanceof LinkTree link
                                    ? of(trees.getElement(
                                            DocTreePath.getPath(trees.getPath(method), comment, link.getReference())))
                                    : Arrays.asList(part.toString().split("\\s+")));
                }
            }
        }
        return ids;
    }

    /** Returns the public method that a test called, from the innermost run of the library's frames. */
    ExecutableElement methodThatThrew(ValidationException refusal) {
        StackTraceElement entry = Arrays.stream(refusal.getStackTrace())
                .filter(frame -> frame.getClassName().matches("io\\.github\\.metaljava\\.[^.]+"))
                .takeWhile(frame -> Files.exists(SOURCE.resolve(frame.getFileName())))
                .toList()
                .getLast();
        // A fake device is opened one call below the public method.
        if (entry.getClassName().equals(Backends.class.getName())) {
            return named("Metal", entry.getMethodName()).findFirst().orElseThrow();
        }
        return named(entry.getClassName().substring(PACKAGE.length()), entry.getMethodName())
                .filter(method -> covers(method, entry.getLineNumber()))
                .findFirst()
                .orElseThrow(() -> new AssertionError(entry + " is no public method", refusal));
    }

    private Stream<ExecutableElement> named(String type, String method) {
        TypeElement element = task.getElements().getTypeElement(PACKAGE + type.replace('$', '.'));
        return ElementFilter.methodsIn(element.getEnclosedElements()).stream()
                .filter(each -> each.getSimpleName().contentEquals(method)
                        && each.getModifiers().contains(Modifier.PUBLIC));
    }

    private boolean covers(ExecutableElement method, int line) {
        TreePath path = trees.getPath(method);
        CompilationUnitTree file = path.getCompilationUnit();
        long start = trees.getSourcePositions().getStartPosition(file, path.getLeaf());
        long end = trees.getSourcePositions().getEndPosition(file, path.getLeaf());
        return file.getLineMap().getLineNumber(start) <= line
                && line <= file.getLineMap().getLineNumber(end);
    }
}
