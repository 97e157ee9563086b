package io.github.metaljava.portable.ir;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The least debug information that carries source lines through the optimiser. */
final class LineTable {
    private final Map<String, String> references = new LinkedHashMap<>();
    private final Map<String, String> files = new HashMap<>();
    private int functions;

    String newFunction() {
        return intern("distinct !DISubprogram(name: \"f" + functions++ + "\", file: " + file("kernel") + ", type: "
                + intern("!DISubroutineType(types: !{})") + ", spFlags: DISPFlagDefinition, unit: " + unit() + ")");
    }

    String location(String function, @Nullable SourceLine line) {
        if (line == null) {
            return intern("!DILocation(line: 0, scope: " + function + ")");
        }
        String scope = intern(
                "!DILexicalBlockFile(scope: " + function + ", file: " + file(line.file()) + ", discriminator: 0)");
        return intern("!DILocation(line: " + line.line() + ", scope: " + scope + ")");
    }

    /** Returns the node for one loop, which shares the numbering of the other metadata. */
    String newLoop(LoopHint hint) {
        String property = intern(hint.node);
        return intern("distinct !{!" + references.size() + ", " + property + "}");
    }

    private String unit() {
        return intern("distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: " + file("kernel")
                + ", emissionKind: LineTablesOnly)");
    }

    private String file(String name) {
        return files.computeIfAbsent(name, _ -> {
            String escaped = HexFormat.of().withPrefix("\\").formatHex(name.getBytes(StandardCharsets.UTF_8));
            return intern("!DIFile(filename: \"" + escaped + "\", directory: \"\")");
        });
    }

    private String intern(String node) {
        return references.computeIfAbsent(node, _ -> "!" + references.size());
    }

    String print() {
        StringBuilder text = new StringBuilder();
        if (functions > 0) {
            text.append("!llvm.dbg.cu = !{" + unit() + "}\n");
            text.append("!llvm.module.flags = !{" + intern("!{i32 2, !\"Debug Info Version\", i32 3}") + "}\n");
        }
        references.forEach((node, reference) -> text.append(reference + " = " + node + "\n"));
        return text.toString();
    }
}
