package io.github.metaljava.standin;

import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.logging.Logger;

/** Takes the messages of {@code os_log} from the CPU device, which would log them whatever Metal had been told. */
final class KernelMessages {
    /** A logger that nothing refers to loses its filter. */
    private static final Logger LOGGER = Logger.getLogger("io.github.metaljava.kernel");

    private static final ScopedValue<Consumer<String>> RECEIVER = ScopedValue.newInstance();

    static {
        LOGGER.setFilter(message -> {
            if (RECEIVER.isBound()) {
                RECEIVER.get().accept(message.getMessage());
            }
            return !RECEIVER.isBound();
        });
    }

    private KernelMessages() {}

    /** Gives the receiver what this thread logs during the work. */
    static <T> T divert(Supplier<T> work, Consumer<String> receiver) {
        return ScopedValue.where(RECEIVER, receiver).call(work::get);
    }
}
