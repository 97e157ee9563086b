package io.github.metaljava.integration.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** What can be checked of one Markdown file. */
final class Page {
    private static final String CONTEXT = "<!-- Context of the examples";

    final String name;
    final List<Passage> blocks = new ArrayList<>();
    final List<Passage> links = new ArrayList<>();
    final List<Passage> spans = new ArrayList<>();
    final Set<String> anchors = new HashSet<>();

    /** The imports and members that the page's fragments of Java may use. */
    final List<String> context = new ArrayList<>();

    Page(Path root, String name) throws IOException {
        this.name = name;
        collect(Parser.builder()
                .includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES)
                .build()
                .parse(Files.readString(root.resolve(name))));
    }

    private void collect(Node node) {
        int line = node.getSourceSpans().isEmpty()
                ? 1
                : node.getSourceSpans().getFirst().getLineIndex() + 1;
        switch (node) {
            case FencedCodeBlock block -> blocks.add(new Passage(name, line + 1, block.getInfo(), block.getLiteral()));
            case IndentedCodeBlock block -> blocks.add(new Passage(name, line, "", block.getLiteral()));
            case Link link -> links.add(new Passage(name, line, "", link.getDestination()));
            case Image image -> links.add(new Passage(name, line, "", image.getDestination()));
            case Code code -> spans.add(new Passage(name, line, "", code.getLiteral()));
            case Heading heading -> addAnchor(textOf(heading));
            case HtmlBlock html
            when html.getLiteral().startsWith(CONTEXT) ->
                context.addAll(html.getLiteral()
                        .substring(CONTEXT.length())
                        .replace("-->", "")
                        .lines()
                        .toList());
            default -> {}
        }
        for (Node child = node.getFirstChild(); child != null; child = child.getNext()) {
            collect(child);
        }
    }

    /** Names a heading as GitHub does. */
    private void addAnchor(String heading) {
        String plain = heading.toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N}_ -]", "")
                .replace(' ', '-');
        String anchor = plain;
        for (int repeat = 1; !anchors.add(anchor); repeat++) {
            anchor = plain + "-" + repeat;
        }
    }

    private static String textOf(Node node) {
        StringBuilder text = new StringBuilder();
        for (Node child = node.getFirstChild(); child != null; child = child.getNext()) {
            text.append(
                    switch (child) {
                        case Text words -> words.getLiteral();
                        case Code code -> code.getLiteral();
                        default -> textOf(child);
                    });
        }
        return text.toString();
    }
}
