package io.github.metaljava.integration.manual;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Takes a folder and names of classes. It runs each, and writes its output and its failures to NAME.out there. */
final class ProgramRunner {
    private ProgramRunner() {}

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        for (String name : List.of(arguments).subList(1, arguments.length)) {
            try (PrintStream output =
                    new PrintStream(Path.of(arguments[0], name + ".out").toFile(), UTF_8)) {
                System.setOut(output);
                try {
                    run(Class.forName(name));
                } catch (InvocationTargetException e) {
                    e.getCause().printStackTrace(output);
                }
            }
        }
    }

    private static void run(Class<?> program) throws ReflectiveOperationException {
        for (Method method : program.getDeclaredMethods()) {
            if (method.getName().equals("main")) {
                Constructor<?> constructor = program.getDeclaredConstructor();
                constructor.setAccessible(true);
                method.setAccessible(true);
                Object[] arguments = method.getParameterCount() == 0 ? new Object[0] : new Object[] {new String[0]};
                method.invoke(constructor.newInstance(), arguments);
                return;
            }
        }
        runTests(program);
    }

    private static void runTests(Class<?> tests) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectClass(tests))
                                .build(),
                        listener);
        TestExecutionSummary summary = listener.getSummary();
        summary.getFailures().forEach(failure -> System.out.println(failure.getException()));
        if (summary.getTestsSucceededCount() == 0) {
            System.out.println("It has no main method, and no test that passed.");
        }
    }
}
