package io.github.metaljava.integration.manual;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.metaljava.CompileException;
import io.github.metaljava.Device;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** Checks the blocks that are not Java, each as far as its language allows. */
final class OtherExamples {
    private static final Set<String> KINDS = Set.of("java", "metal", "c", "sh", "xml", "kotlin", "text");
    private static final Pattern SCRIPT = Pattern.compile("(?m)^(?:\\w+=\\S* +)*([\\w.-]+/[\\w./-]+)(?: |$)");
    private static final Pattern XML_DEPENDENCY =
            Pattern.compile("<groupId>(.*)</groupId>\\s*<artifactId>(.*)</artifactId>\\s*<version>(.*)</version>");
    private static final Pattern DEPENDENCY =
            Pattern.compile("(io\\.github\\.metaljava|org\\.bytedeco):([\\w-]+):([\\w.-]+)");

    private OtherExamples() {}

    static List<String> ofNoKnownKind(Manual manual) {
        return manual.pages().stream()
                .flatMap(page -> page.blocks.stream())
                .filter(block -> !KINDS.contains(block.kind()))
                .map(block -> block.problem("nothing checks a block of the kind '" + block.kind() + "'"))
                .toList();
    }

    static List<String> compileKernels(Manual manual, Device device) {
        List<String> problems = new ArrayList<>();
        for (Passage block : manual.blocks("metal")) {
            try {
                device.compile(block.text()).close();
            } catch (CompileException e) {
                problems.add(block.problem(e.getMessage()));
            }
        }
        return problems;
    }

    /** C is only ever quoted from the project. Three dots stand for what is left out. */
    static List<String> misquotedC(Manual manual) throws IOException {
        List<String> sources = new ArrayList<>();
        Files.walkFileTree(manual.root(), new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                return folder.endsWith("target") || folder.endsWith(".git")
                        ? FileVisitResult.SKIP_SUBTREE
                        : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                if (file.toString().matches(".*\\.[chm]")) {
                    sources.add(squeeze(Files.readString(file)));
                }
                return FileVisitResult.CONTINUE;
            }
        });
        return manual.blocks("c").stream()
                .filter(block -> sources.stream()
                        .noneMatch(source -> Arrays.stream(squeeze(block.text()).split("\\.{3}"))
                                .allMatch(source::contains)))
                .map(block -> block.problem("no C file of the project has this"))
                .toList();
    }

    private static String squeeze(String text) {
        return text.replaceAll("\\s+", "");
    }

    static List<String> faultyCommands(Manual manual) throws IOException, InterruptedException {
        List<String> problems = new ArrayList<>();
        for (Passage block : manual.blocks("sh")) {
            Process bash =
                    new ProcessBuilder("bash", "-n").redirectErrorStream(true).start();
            try (OutputStream input = bash.getOutputStream()) {
                input.write(block.text().getBytes(UTF_8));
            }
            String complaint = new String(bash.getInputStream().readAllBytes(), UTF_8);
            if (bash.waitFor() != 0) {
                problems.add(block.problem(complaint));
            }
            for (Matcher script = SCRIPT.matcher(block.text()); script.find(); ) {
                if (!Files.isExecutable(manual.root().resolve(script.group(1)))) {
                    problems.add(block.problem("the project has no script " + script.group(1)));
                }
            }
        }
        return problems;
    }

    /** XML is well formed, and our artifacts and clang's have the names and versions that this build gives them. */
    static List<String> faultyBuildFiles(Manual manual) throws IOException, ParserConfigurationException {
        List<String> problems = new ArrayList<>();
        for (Passage block : manual.blocks("xml")) {
            try {
                SAXParserFactory.newInstance()
                        .newSAXParser()
                        .parse(
                                new InputSource(new StringReader("<block>" + block.text() + "</block>")),
                                new DefaultHandler());
            } catch (SAXException e) {
                problems.add(block.problem("malformed XML: " + e.getMessage()));
            }
        }
        for (String kind : List.of("xml", "kotlin")) {
            for (Passage block : manual.blocks(kind)) {
                String text = XML_DEPENDENCY.matcher(block.text()).replaceAll("$1:$2:$3");
                for (Matcher named = DEPENDENCY.matcher(text); named.find(); ) {
                    String module = named.group(1).equals("org.bytedeco") ? "." : named.group(2);
                    Path pom = manual.root().resolve(module).resolve("pom.xml");
                    if (!Files.exists(pom) || !Files.readString(pom).contains("version>" + named.group(3) + "<")) {
                        problems.add(block.problem("this build has no " + named.group()));
                    }
                }
            }
        }
        return problems;
    }
}
