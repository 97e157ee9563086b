package consumer;

import consumer.api.Exported;
import consumer.hidden.Hidden;
import consumer.opened.Opened;
import io.github.metaljava.*;
import java.nio.file.Path;
import java.util.function.Supplier;

public class Main {
    private static final String SOURCE = """
            struct Point { int x; int y; };
            kernel void move(device Point* points [[buffer(0)]], constant Point& by [[buffer(1)]]) {
                points->x += by.x;
                points->y += by.y;
            }
            """;

    public static void main(String[] arguments) {
        try (Device device = Metal.open("cpu")) {
            Library library = device.compile(SOURCE);
            print("exported", () -> Exported.move(device, library));
            print("opened", () -> Opened.move(device, library));
            print("lookup", () -> Hidden.move(device, library));
            print("hidden interface", () -> Hidden.bindWithoutLookup(library));
            print("hidden record", () -> Hidden.allocateWithoutLookup(device));
            print("precompiled", () -> device.load(Path.of(arguments[0])).kernelNames());
        }
    }

    private static void print(String name, Supplier<Object> attempt) {
        try {
            System.out.println(name + ": " + attempt.get());
        } catch (ValidationException e) {
            System.out.println(name + ": refused: " + e.getMessage().replace('\n', ' '));
        }
    }
}
