package io.github.metaljava.internal.isolation;

import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.ConstantValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operation to try: opening a subject, such as source, and perhaps a further step on it. */
public final class Trial {
    /** Stands for the subject's content. A helper that has opened it need not do so again. */
    final String subject;

    final byte[] opening;
    final byte @Nullable [] step;

    private Trial(String subject, byte[] opening, byte @Nullable [] step) {
        this.subject = subject;
        this.opening = opening;
        this.step = step;
    }

    private static Trial opening(byte[] request) {
        return new Trial(Passes.digest(request), request, null);
    }

    public static Trial ofSource(CompileRequest request) {
        return opening(Requests.source(request));
    }

    public static Trial ofMetallib(byte[] metallib) {
        return opening(Requests.metallib(metallib));
    }

    /** Returns the trial that specialises a kernel of this library and builds its pipeline. */
    public Trial thenPipeline(String kernel, List<ConstantValue> values) {
        return new Trial(subject, opening, Requests.pipeline(kernel, values));
    }

    /** Returns a name that only a trial of the same content has. */
    String content() {
        return step == null ? subject : subject + Passes.digest(step);
    }
}
