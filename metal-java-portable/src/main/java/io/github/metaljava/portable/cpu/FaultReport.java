package io.github.metaljava.portable.cpu;

import io.github.metaljava.portable.kernel.Access;
import java.util.Objects;

/**
 * Puts into words why a worker gave up.
 *
 * @param stopReason why the dispatch was told to stop, if it was
 */
record FaultReport(FaultState state, String stopReason) {
    /** A fault says more than a loop that was stopped, perhaps as it waited for the faulty thread. */
    int precedence() {
        return switch (finding()) {
            case STOPPED -> 1;
            case NOTHING -> state.access("fault_access", 0).kind() == Access.Kind.LOOP ? 2 : 3;
            case BARRIERS_DIFFER, RACE -> 3;
        };
    }

    String describe() {
        return "Kernel '" + state.pipeline().name() + "' "
                + switch (finding()) {
                    case NOTHING -> failedCheck();
                    case STOPPED ->
                        "had threadgroups left to run when it was stopped " + stopReason
                                + state.location(0, state.pipeline().line());
                    case BARRIERS_DIFFER ->
                        "has a barrier that only part of a threadgroup reaches. Some threads wait" + party(0)
                                + "\nwhile others wait at another barrier, or in another round of a loop" + party(1);
                    case RACE ->
                        "has a race on "
                                + place(state.workerLong("fault_offset") + state.workerInt("finding_offset", 0))
                                + (state.faultRegion().isReadOnly() ? ", whose buffer is also bound for writing" : "")
                                + ". It was " + participle(0) + party(0) + "\nand " + participle(1)
                                + (state.workerInt("finding_group", 0) == state.workerInt("group", 0)
                                        ? ", with no barrier in between,"
                                        : " in another threadgroup, which no barrier can order,")
                                + state.location(
                                        Integer.toUnsignedLong(state.workerInt("finding_group", 0)),
                                        state.workerInt("finding_thread", 1),
                                        state.access("finding_access", 1).line());
                };
    }

    private Finding finding() {
        return Scheduler.finding(state.workerInt("finding", 0));
    }

    private String failedCheck() {
        Access access = state.access("fault_access", 0);
        String deed = switch (access.kind()) {
            case TRAP -> "reached code that must never run, such as the end of a function that has to return a value.";
            case ASSERTION -> "failed the assertion: " + KernelLog.printable(words(access));
            case STACK_OVERFLOW -> words(access);
            case USE_OF_UNDEFINED -> words(access) + ".";
            case WRAP ->
                "computed an index that wrapped around at 32 bits. It reached "
                        + place(state.workerLong("fault_offset")) + ", and not byte offset "
                        + state.workerLong("fault_index") + ". Compute the index as a ulong.";
            case LOOP -> "was in a loop when it was stopped " + stopReason;
            default -> new BadAccess(state, access).describe();
        };
        String report = deed + state.location(state.workerInt("fault_thread", 0), access.line());
        if (access.kind() != Access.Kind.USE_OF_UNDEFINED) {
            return report;
        }
        Access origin = state.code().host().accesses().get((int) state.workerLong("fault_index"));
        return report + "\nThe value comes from " + words(origin) + FaultState.lines(origin.line());
    }

    private String party(int which) {
        return state.location(
                state.workerInt("finding_thread", which),
                state.access("finding_access", which).line());
    }

    private String participle(int which) {
        Access.Kind kind = state.access("finding_access", which).kind();
        return (kind.writes() ? "written" : "read") + (kind.isAtomic() ? " atomically" : "");
    }

    private String place(long offset) {
        RegionDescription place = new RegionDescription(state.faultRegion(), state);
        return place.at(offset) + " of " + place.name();
    }

    private static String words(Access access) {
        return Objects.requireNonNull(access.message()).text();
    }
}
