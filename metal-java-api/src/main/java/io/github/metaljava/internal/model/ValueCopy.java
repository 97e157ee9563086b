package io.github.metaljava.internal.model;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.schedule.CommandList;
import io.github.metaljava.internal.spi.Outcome;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/**
 * The device's copy of a value that was passed for a writable parameter. Reflection does not say whether the kernel
 * writes to it, and no write could reach the Java value, so the copy is compared with the original after the work.
 *
 * @param buffer holds the value and nothing else, in shared storage
 */
public record ValueCopy(Slot parameter, Allocation buffer, MemorySegment original)
        implements CommandList.Postcondition {
    @Override
    public List<Command> preparation() {
        return buffer.coherent
                ? List.of()
                : List.of(Command.BEGIN_BLIT, new Command.Synchronize(buffer.backend), Command.END_ENCODING);
    }

    @Override
    public Optional<Outcome> failure() {
        long changed = buffer.contents.mismatch(original);
        if (changed < 0) {
            return Optional.empty();
        }
        return Optional.of(new Outcome.Failed(
                ("Kernel '%s' changed byte %s of %s, but that was passed as a value, so the change would be lost. Keep"
                                + " what the kernel writes in a buffer that the struct points to, or in a local copy of the struct.")
                        .formatted(parameter.kernel, changed, parameter),
                parameter.kernel));
    }
}
