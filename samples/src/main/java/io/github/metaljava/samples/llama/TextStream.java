package io.github.metaljava.samples.llama;

import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;

/** Prints UTF-8 as it arrives, holding back a character until all its bytes have come. */
final class TextStream {
    private final PrintWriter out;
    private final CharsetDecoder decoder =
            StandardCharsets.UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE);
    private ByteBuffer pending = ByteBuffer.allocate(0);

    TextStream(PrintWriter out) {
        this.out = out;
    }

    /** Returns false once nobody is reading. */
    boolean write(byte[] bytes) {
        pending = ByteBuffer.allocate(pending.remaining() + bytes.length)
                .put(pending)
                .put(bytes)
                .flip();
        return print(false);
    }

    void finish() {
        print(true);
    }

    private boolean print(boolean last) {
        CharBuffer text = CharBuffer.allocate(pending.remaining());
        decoder.decode(pending, text, last);
        // A model can emit any byte, and should not get to control the terminal.
        text.flip()
                .chars()
                .filter(c -> !Character.isISOControl(c) || (c >= '\t' && c <= '\r'))
                .forEach(out::write);
        out.flush();
        return !out.checkError();
    }
}
