package io.github.metaljava.portable.cpu;

import io.github.metaljava.internal.msl.Binding;
import io.github.metaljava.portable.codegen.Abi;
import io.github.metaljava.portable.codegen.Region;
import io.github.metaljava.portable.kernel.Access;
import io.github.metaljava.portable.msl.AddressSpace;
import io.github.metaljava.portable.msl.Parameter;

/** Says what was wrong with an access that failed its check. */
final class BadAccess {
    private final FaultState state;
    private final Access access;
    private final Region region;
    private final RegionDescription place;
    private final int bufferId;
    private final long offset;
    private final long size;
    private final long hugeIndex;

    BadAccess(FaultState state, Access access) {
        this.state = state;
        this.access = access;
        Access.Local local = access.local();
        this.region = local != null
                ? new Region.Placed(AddressSpace.THREAD, local.name(), 0, local.type())
                : state.faultRegion();
        this.place = new RegionDescription(region, state);
        this.bufferId = state.workerInt("fault_region", 0) - Abi.BUFFER_REGIONS;
        this.offset = state.workerLong("fault_offset");
        this.size = state.workerLong("fault_size");
        this.hugeIndex = state.workerLong("fault_index");
    }

    String describe() {
        String verb = access.kind().writes() ? "wrote" : "read";
        if (access.elements() > 0) {
            return verb + " out of bounds: index " + offset + " of an array or vector of " + access.elements()
                    + " elements in " + place.name() + ".";
        }
        String bytes = Long.toUnsignedString(size) + (size == 1 ? " byte" : " bytes");
        if (region instanceof Region.Nowhere) {
            return BufferIds.OF_PROCESS
                    .find(bufferId)
                    .map(buffer -> throughAddress(verb, bytes, buffer))
                    .orElse(verb + " " + bytes + " through a null or invalid pointer.");
        }
        String what = bytes + " at " + position() + " of " + place.name();
        if (access.kind().writes() && region.isReadOnly()) {
            return "wrote " + what + ", which is "
                    + (region.isConstant()
                            ? "in the constant address space."
                            : "read-only, since it is declared const.");
        }
        if (access.kind().writes() && isMappedReadOnly()) {
            return "wrote " + what + ", which is mapped read-only.";
        }
        if (isInside(place.length())) {
            return misaligned(verb + " " + what);
        }
        return verb + " out of bounds: " + what + ", which has " + place.extent() + ".";
    }

    private String throughAddress(String verb, String bytes, CpuBuffer buffer) {
        ReachableBuffers.Reach reach = ReachableBuffers.reachOf(state.dispatch(), bufferId);
        long length = buffer.contents().byteSize();
        String what = bytes + " at " + position() + " of " + buffer + ", through its address";
        if (!isInside(length)) {
            return verb + " out of bounds: " + what + ". The buffer has " + length + " bytes.";
        }
        if (reach.length() == 0) {
            return verb + " " + what + ". The encoder has not declared that it uses this buffer.";
        }
        if (access.kind().writes() && reach.writableLength() == 0) {
            return "wrote " + what + ". The buffer is "
                    + (buffer.contents().isReadOnly() ? "mapped read-only." : "declared for reading only.");
        }
        return misaligned(verb + " " + what);
    }

    private String misaligned(String deed) {
        return access.kind().isAtomic()
                ? deed + ", which is misaligned for an atomic."
                : deed + ", which is misaligned: its type needs an address that is a multiple of " + access.alignment()
                        + ". Use a packed type, or access the components one by one.";
    }

    private boolean isInside(long length) {
        return hugeIndex == 0 && offset >= 0 && size >= 0 && offset <= length - size;
    }

    private String position() {
        return hugeIndex != 0 ? "index " + hugeIndex : place.at(offset);
    }

    private boolean isMappedReadOnly() {
        return region instanceof Region.Bound(Parameter.Resource resource)
                && resource.kind() == Binding.Kind.BUFFER
                && state.ofSlot("writable_length", resource) < place.length();
    }
}
