package io.github.metaljava.integration.tools;

import io.github.metaljava.standin.StandIn;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestPlan;

/**
 * Begins the longest child process of a run at its start. The conformance suites come first and leave a core idle, but
 * JUnit runs nothing beside a suite.
 */
public final class HeadStart implements TestExecutionListener {
    public HeadStart() {}

    @Override
    public void testPlanExecutionStarted(TestPlan plan) {
        ClassSource longest = ClassSource.from(ReduceACrashTest.class);
        if (plan.countTestIdentifiers(
                                each -> each.getSource().filter(longest::equals).isPresent())
                        > 0
                && StandIn.whyUnavailable().isEmpty()) {
            ReduceACrashTest.begin();
        }
    }
}
