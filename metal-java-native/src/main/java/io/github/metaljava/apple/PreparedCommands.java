package io.github.metaljava.apple;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.CommandChunk;
import io.github.metaljava.internal.command.CommandStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** The commands of a prepared batch, with the messages of their dispatches worked out once. */
final class PreparedCommands {
    /** The commands that are no dispatches. */
    final List<Command> others = new ArrayList<>();

    private final MessageTape tape;

    /** For each of those, the length of the tape before it. */
    private final long[] positions;

    PreparedCommands(CommandStream commands) {
        DispatchCommands dispatches = new DispatchCommands();
        LongStream.Builder lengths = LongStream.builder();
        for (CommandChunk chunk = commands.first; chunk != null; chunk = chunk.next()) {
            chunk.accept(dispatches, other -> {
                others.add(other);
                lengths.add(dispatches.tape.length());
                if (other instanceof Command.EndEncoding) {
                    dispatches.forgetBindings();
                }
            });
        }
        this.tape = dispatches.tape;
        this.positions = lengths.build().toArray();
    }

    /** Sends the dispatches that come just before one of the other commands. */
    void sendBefore(int other, long encoder) {
        tape.send(encoder, other == 0 ? 0 : positions[other - 1], positions[other]);
    }
}
