package io.github.metaljava.internal.layout;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides whether a kernel reads a buffer of records as Java wrote it. */
public final class LayoutComparison {
    private final SideBySide table;

    private LayoutComparison(String javaName) {
        table = new SideBySide(javaName);
    }

    /**
     * Returns both layouts side by side if they differ.
     *
     * @param kernelBytes the size that reflection gives, which also covers alignment that no field shows
     */
    public static Optional<String> difference(Layout java, Layout kernel, long kernelBytes) {
        LayoutComparison comparison = new LayoutComparison(java.toString());
        comparison.compare(new Layout.Field("", 0, java), new Layout.Field("", 0, kernel), null);
        comparison.table.add(
                "      " + java.byteSize() + " bytes in all",
                "      " + kernelBytes + " bytes in all",
                java.byteSize() == kernelBytes ? null : "the sizes differ");
        return comparison.table.differs() ? Optional.of(comparison.table.toString()) : Optional.empty();
    }

    private void compare(Layout.Field java, Layout.Field kernel, @Nullable String known) {
        String difference = known == null && java.offset() != kernel.offset() ? "the offsets differ" : known;
        if (java.type() instanceof Layout.Struct ours && kernel.type() instanceof Layout.Struct theirs) {
            if (!java.name().isEmpty()) {
                row(java, kernel, difference);
            }
            compareFields(java, ours.fields(), kernel, theirs.fields());
        } else if (java.type() instanceof Layout.Array ours
                && kernel.type() instanceof Layout.Array theirs
                && ours.length() == theirs.length()) {
            boolean strides = ours.length() > 1 && ours.stride() != theirs.stride();
            if (difference == null && strides) {
                difference = "elements are %s bytes apart, against %s".formatted(ours.stride(), theirs.stride());
            }
            if (ours.element() instanceof Layout.Numeric && theirs.element() instanceof Layout.Numeric) {
                row(
                        java,
                        kernel,
                        known == null && !alike(ours.element(), theirs.element()) ? typesDiffer() : difference);
            } else {
                row(java, kernel, difference);
                compare(firstElement(java, ours), firstElement(kernel, theirs), null);
            }
        } else if (java.type() instanceof Layout.Array(Layout.Array row, long rows, long _)
                && kernel.type() instanceof Layout.Array theirs
                && theirs.length() % (rows * row.length()) == 0) {
            // Metal gives an array of arrays as one array of all the elements.
            Layout joined = new Layout.Array(row.element(), rows * row.length(), row.stride());
            compare(new Layout.Field(java.name(), java.offset(), joined), kernel, known);
        } else {
            row(java, kernel, known == null && !alike(java.type(), kernel.type()) ? typesDiffer() : difference);
        }
    }

    private static String typesDiffer() {
        return "the types differ";
    }

    private void compareFields(
            Layout.Field java, List<Layout.Field> ours, Layout.Field kernel, List<Layout.Field> theirs) {
        List<String> names = theirs.stream().map(Layout.Field::name).toList();
        for (int i = 0; i < Math.max(ours.size(), theirs.size()); i++) {
            if (i >= theirs.size()) {
                table.add(cell(inside(java, ours.get(i))), "", "the kernel has no such field");
            } else if (i >= ours.size()) {
                table.add("", cell(inside(kernel, theirs.get(i))), "the record has no such field");
            } else {
                compare(
                        inside(java, ours.get(i)),
                        inside(kernel, theirs.get(i)),
                        order(ours.get(i).name(), i, names));
            }
        }
    }

    /** Explains a field that the kernel has at another position. */
    static @Nullable String order(String javaName, int position, List<String> kernelNames) {
        int elsewhere = Names.misplaced(javaName, position, kernelNames);
        return elsewhere < 0
                ? null
                : "'%s' is field %s in Java, but field %s in the kernel"
                        .formatted(javaName, position + 1, elsewhere + 1);
    }

    private void row(Layout.Field java, Layout.Field kernel, @Nullable String difference) {
        table.add(cell(java), cell(kernel), difference);
    }

    private static String cell(Layout.Field field) {
        return SideBySide.cell(field.offset(), field.type(), field.name());
    }

    private static Layout.Field inside(Layout.Field outer, Layout.Field inner) {
        String name = outer.name().isEmpty() ? inner.name() : outer.name() + "." + inner.name();
        return new Layout.Field(name, outer.offset() + inner.offset(), inner.type());
    }

    private static Layout.Field firstElement(Layout.Field field, Layout.Array array) {
        return new Layout.Field(field.name() + "[0]", field.offset(), array.element());
    }

    /** Packing shows in the offsets, which are compared apart, and reflection cannot always tell it. */
    private static boolean alike(Layout java, Layout kernel) {
        if (java instanceof Layout.Numeric ours && kernel instanceof Layout.Numeric theirs) {
            return Scalars.areAlike(ours.scalar(), theirs.scalar())
                    && ours.columns() == theirs.columns()
                    && ours.rows() == theirs.rows();
        }
        return ScalarRun.of(java)
                .flatMap(ours -> ScalarRun.of(kernel).filter(ours::isAlike))
                .isPresent();
    }
}
