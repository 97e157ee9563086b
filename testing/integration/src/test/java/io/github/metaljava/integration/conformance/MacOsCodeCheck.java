package io.github.metaljava.integration.conformance;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.conformance.FreshDevice;
import io.github.metaljava.portable.cpu.MacOsCompiler;
import org.junit.platform.suite.api.AfterSuite;
import org.junit.platform.suite.api.BeforeSuite;
import org.junit.platform.suite.api.ConfigurationParameter;

/** The conformance suite on the CPU device, with code that was built for macOS. {@code bin/check-macos} runs it. */
@RunsConformance
@ConfigurationParameter(key = FreshDevice.DEVICE_ID, value = "cpu")
class MacOsCodeCheck {
    private static MacOsCompiler compiler;

    @BeforeSuite
    static void buildForMacOs() throws Exception {
        compiler = MacOsCompiler.install();
    }

    @AfterSuite
    static void report() {
        assertTrue(compiler.built() > 0, "The device did not use the compiler");
        System.out.println(compiler.built() + " libraries were built for macOS. They import " + compiler.imports());
    }
}
