package io.github.metaljava.integration.manual;

import static java.util.stream.Collectors.joining;

import io.github.metaljava.cli.Main;
import io.github.metaljava.integration.stress.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles all the Java of a manual in one call of javac, and runs the whole files among it in one JVM. */
final class JavaExamples {
    private static final String IMPORTS = "import module java.base; import io.github.metaljava.*;"
            + " import static org.junit.jupiter.api.Assertions.*; import static org.junit.jupiter.api.Assumptions.*;";
    private static final Pattern CLASS = Pattern.compile("(?m)^(?:public )?(?:final )?class (\\w+)");
    private static final Pattern PRINTED = Pattern.compile("(?m)println\\(.*; +// (.*)$");
    private static final Pattern FILE_NAME = Pattern.compile("// (?:src/main/resources/)?(\\w+\\.metal)\n");

    private final Manual manual;
    private final Path folder;
    private final List<Example> examples = new ArrayList<>();

    JavaExamples(Manual manual, Path folder) {
        this.manual = manual;
        this.folder = folder;
        for (Page page : manual.pages()) {
            for (Passage block : page.blocks) {
                if (block.kind().equals("java")) {
                    Matcher declared = CLASS.matcher(block.text());
                    String name =
                            isWholeFile(block) && declared.find() ? declared.group(1) : "Example" + examples.size();
                    examples.add(new Example(page, block, name));
                }
            }
        }
    }

    private static boolean isWholeFile(Passage block) {
        return block.text().startsWith("import ");
    }

    /** Saves the kernels that have a file's name, and generates their interfaces as the first project's build does. */
    private List<String> generate() throws IOException {
        for (Passage block : manual.blocks("metal")) {
            Matcher name = FILE_NAME.matcher(block.text());
            if (name.lookingAt()) {
                Files.writeString(Files.createFile(folder.resolve(name.group(1))), block.text());
            }
        }
        StringWriter errors = new StringWriter();
        int status = Main.run(
                new PrintWriter(Writer.nullWriter()),
                new PrintWriter(errors),
                "generate",
                "--package=example",
                "--resources=" + folder,
                "--output=" + folder);
        return status == 0 ? List.of() : List.of(errors.toString());
    }

    List<String> compile() throws IOException {
        List<String> problems = generate();
        if (!problems.isEmpty()) {
            return problems;
        }
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        List<String> options = List.of(
                "-proc:none",
                "-parameters",
                "-Xlint:deprecation,unchecked",
                "-cp",
                System.getProperty("java.class.path"),
                "-sourcepath",
                folder.toString(),
                "-d",
                folder.toString());
        ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, diagnostics, options, null, examples)
                .call();
        return diagnostics.getDiagnostics().stream().map(JavaExamples::describe).toList();
    }

    private static String describe(Diagnostic<? extends JavaFileObject> diagnostic) {
        String message = diagnostic.getMessage(Locale.ROOT);
        return diagnostic.getSource() instanceof Example example
                ? "%s:%d: %s".formatted(example.page.name, diagnostic.getLineNumber(), message)
                : message;
    }

    /** Runs what {@link #compile} made. The thorough checks are on, so that no example teaches a race. */
    List<String> run() throws IOException, InterruptedException {
        List<Example> programs =
                examples.stream().filter(example -> isWholeFile(example.block)).toList();
        List<String> line = new ArrayList<>(List.of(
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-Dmetal.device=cpu",
                "-Dmetal.checks=thorough",
                "-cp",
                folder + File.pathSeparator + System.getProperty("java.class.path"),
                ProgramRunner.class.getName(),
                folder.toString()));
        programs.forEach(program -> line.add(program.className));
        ChildJvm.run(line);

        List<String> problems = new ArrayList<>();
        for (Example program : programs) {
            String printed = Files.readString(folder.resolve(program.className + ".out"));
            String claimed = program.claimedOutput();
            // Three dots stand for any part of one line.
            if (!printed.matches(Pattern.quote(claimed).replace("...", "\\E.+\\Q"))) {
                problems.add(program.block.problem("it printed\n" + printed + "and the page says\n" + claimed));
            }
        }
        return problems;
    }

    /** A block as a source file whose lines have the numbers of the page's. Its context goes on line 1. */
    private static final class Example extends SimpleJavaFileObject {
        final Page page;
        final Passage block;
        final String className;

        Example(Page page, Passage block, String className) {
            super(URI.create("string:///" + className + ".java"), Kind.SOURCE);
            this.page = page;
            this.block = block;
            this.className = className;
        }

        @Override
        public String getCharContent(boolean ignoreEncodingErrors) {
            String code = "\n".repeat(block.line() - 1) + block.text();
            if (isWholeFile(block)) {
                return code;
            }
            Predicate<String> heads = line -> line.startsWith("import ") || line.startsWith("package ");
            return "%s %s class %s { Device device; class Context { %s void example() throws Exception {%s}}}"
                    .formatted(context(heads), IMPORTS, className, context(heads.negate()), code);
        }

        private String context(Predicate<String> which) {
            return page.context.stream().filter(which).collect(joining(" "));
        }

        /** A test class claims no output: it has only to pass. */
        String claimedOutput() {
            if (!block.text().contains("void main(")) {
                return "";
            }
            String comments = PRINTED.matcher(block.text())
                    .results()
                    .map(comment -> comment.group(1) + "\n")
                    .collect(joining());
            return comments.isEmpty() ? nextText().orElse("nothing about its output\n") : comments;
        }

        /** The command that starts a program may stand before its output. */
        private Optional<String> nextText() {
            return page.blocks.stream()
                    .filter(other ->
                            other.line() > block.line() && !other.kind().equals("sh"))
                    .findFirst()
                    .filter(next -> next.kind().equals("text"))
                    .map(Passage::text);
        }
    }
}
