package io.github.metaljava.portable.cpu;

import io.github.metaljava.portable.codegen.Region;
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
            case BARRIERS_DIFFER, RACE, UNWRITTEN -> 3;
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
                        "has a race on " + sharedPlace() + ". It was " + participle(0) + party(0) + "\nand "
                                + participle(1) + ", with no barrier in between," + party(1);
                    case UNWRITTEN ->
                        "read " + sharedPlace()
                                + ", which nothing in this threadgroup had written. Threadgroup memory is not"
                                + " zeroed: write it first, then wait at a threadgroup_barrier." + party(0);
                };
    }

    private Finding finding() {
        return Scheduler.finding(state.workerInt("finding", 0));
    }

    private String failedCheck() {
        Access access = state.access("fault_access", 0);
        String deed = switch (access.kind()) {
            case TRAP -> "reached code that must never run, such as the end of a function that has to return a value.";
            case ASSERTION ->
                "failed the assertion: "
                        + KernelLog.printable(
                                Objects.requireNonNull(access.message()).text());
            case STACK_OVERFLOW -> Objects.requireNonNull(access.message()).text();
            case LOOP -> "was in a loop when it was stopped " + stopReason;
            default -> new BadAccess(state, access).describe();
        };
        return deed + state.location(state.workerInt("fault_thread", 0), access.line());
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

    private String sharedPlace() {
        long offset = state.workerInt("finding_offset", 0);
        for (Region region : state.pipeline().host().regions()) {
            RegionDescription place = new RegionDescription(region, state);
            long within = offset - place.startInThreadgroup().orElse(Long.MAX_VALUE);
            if (within >= 0 && within < place.length()) {
                return place.at(within) + " of " + place.name();
            }
        }
        throw new AssertionError("A watched access has passed its bounds check");
    }
}
