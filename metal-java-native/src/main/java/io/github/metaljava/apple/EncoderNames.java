package io.github.metaljava.apple;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.CommandStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds an encoder of a list of commands, and its kernels, by the label that Metal reports. It is made after a failure. */
final class EncoderNames {
    private static final int MOST_NAMES = 8;

    /** One encoder, or several with the same label. A blit encoder has no kernels. */
    record Encoder(String label, List<String> kernels) {
        @Override
        public String toString() {
            String name = label.isEmpty() ? "" : " '" + label + "'";
            return kernels.isEmpty()
                    ? "the blit encoder" + name
                    : "the compute encoder" + name + ", which runs " + list(kernels);
        }
    }

    private final Map<String, Set<String>> kernelsByLabel = new HashMap<>();
    private final Set<String> allKernels = new HashSet<>();
    private final boolean isAmbiguous;

    EncoderNames(CommandStream commands) {
        // Their positions would not tell several encoders apart, since MPS adds its own.
        isAmbiguous = commands.encoders() > 1;
        int count = 0;
        String label = "";
        Set<String> kernels = new LinkedHashSet<>();
        for (Command command : commands) {
            switch (command) {
                case Command.BeginCompute _, Command.BeginBlit _ -> label = "";
                case Command.Label(String text) -> label = text;
                case Command.Dispatch dispatch -> kernels.add(((ApplePipeline) dispatch.pipeline()).kernel());
                case Command.EndEncoding _ -> {
                    count++;
                    kernelsByLabel
                            .computeIfAbsent(
                                    isAmbiguous && label.isEmpty() ? defaultLabel(count) : label,
                                    _ -> new LinkedHashSet<>())
                            .addAll(kernels);
                    allKernels.addAll(kernels);
                    kernels.clear();
                }
                default -> {}
            }
        }
    }

    /** Takes the encoder's number, from 1. A label of the user's replaces this one. */
    static String defaultLabel(int number) {
        return "encoder " + number;
    }

    /** Returns nothing for an encoder that the commands did not begin. Metal makes up a label for one that has none. */
    Optional<Encoder> named(String reported) {
        String label = isAmbiguous
                ? reported
                : kernelsByLabel.keySet().stream().findFirst().orElse(reported);
        return Optional.ofNullable(kernelsByLabel.get(label)).map(kernels -> new Encoder(label, List.copyOf(kernels)));
    }

    boolean runs(String kernel) {
        return allKernels.contains(kernel);
    }

    static String list(List<String> kernels) {
        String others = kernels.size() > MOST_NAMES ? " and " + (kernels.size() - MOST_NAMES) + " more" : "";
        return kernels.stream()
                .limit(MOST_NAMES)
                .collect(Collectors.joining(
                        "', '", kernels.size() == 1 ? "the kernel '" : "the kernels '", "'" + others));
    }
}
