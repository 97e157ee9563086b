package io.github.metaljava.standin;

import static io.github.metaljava.standin.Messages.ask;
import static io.github.metaljava.standin.Messages.call;
import static io.github.metaljava.standin.Messages.elements;
import static io.github.metaljava.standin.Messages.send;
import static io.github.metaljava.standin.Messages.string;
import static io.github.metaljava.standin.Messages.text;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.github.metaljava.standin.Messages.Range;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DeviceTest extends OnStandIn {
    private List<Integer> families() {
        return Stream.of(1005, 1007, 1008, 2002, 3003, 5001)
                .filter(family -> ask(device, "supportsFamily:", family))
                .toList();
    }

    @Test
    void eachProfileReportsItsFamilies() {
        assertEquals(List.of(1005, 1007, 2002, 3003, 5001), families());
        switchTo(Profile.intelOrAmd());
        assertEquals(List.of(2002, 3003, 5001), families());
        assertFalse(ask(device, "hasUnifiedMemory"));
        switchTo(Profile.paravirtual());
        assertEquals(List.of(1005, 3003), families());
    }

    @Test
    void anOpenDeviceKeepsItsLimitsWhenTheProfileChanges() {
        switchTo(Gpu.appleSilicon().withWorkingSetBytes(1000));
        long first = device;
        switchTo(Gpu.appleSilicon().withWorkingSetBytes(2000));
        assertEquals(1000, send(first, "recommendedMaxWorkingSetSize"));
        assertEquals(2000, send(device, "recommendedMaxWorkingSetSize"));
    }

    @Test
    void theDefaultDeviceCanBeNilWhileOneIsListed() {
        switchTo(Profile.appleSilicon().withoutDefaultDevice());
        assertEquals(0, device);
        assertEquals(1, send(own(call("MTLCopyAllDevices")), "count"));
    }

    @Test
    void theListCanBeEmptyWhileThereIsADefaultDevice() {
        switchTo(Profile.appleSilicon().withEmptyDeviceList());
        assertNotEquals(0, device);
        assertViolates("device-list-empty", () -> send(own(call("MTLCopyAllDevices")), "objectAtIndex:", 0));
    }

    @Test
    void twoDevicesAreListedInOrderAndDoNotShareObjects() {
        switchTo(Profile.intelOrAmd()
                .withGpus(Gpu.intelOrAmd().withName("A"), Gpu.intelOrAmd().withName("B")));
        List<Long> devices = elements(own(call("MTLCopyAllDevices")));
        assertEquals(
                List.of("A", "B"),
                devices.stream().map(each -> text(send(each, "name"))).toList());
        assertNotEquals(send(devices.get(0), "registryID"), send(devices.get(1), "registryID"));
        long foreign = own(send(devices.get(1), "newBufferWithLength:options:", 4, 0));
        Encoder encoder = new Encoder(send(send(queue(), "commandBuffer"), "computeCommandEncoder"));
        assertViolates("object-of-another-device", () -> encoder.buffer(0, foreign, 0));
        assertLegal(() -> send(encoder.buffer(0, buffer(4), 0).id(), "endEncoding"));
    }

    @Test
    void aBufferHasFromOneByteToTheDevicesLimit() {
        switchTo(Gpu.appleSilicon().withMaxBufferBytes(4096));
        assertViolates("buffer-zero-length", () -> assertEquals(0, buffer(0)));
        assertViolates("buffer-over-max-length", () -> assertEquals(0, buffer(4097)));
        assertEquals(1, send(buffer(1), "length"));
        assertArrayEquals(new int[1024], contents(buffer(4096)));
    }

    @Test
    void liveBytesFollowBuffers() {
        buffer(100);
        long released = send(device, "newBufferWithLength:options:", 28, 0);
        assertEquals(128, standIn.liveBufferBytes());
        send(released, "release");
        assertEquals(100, standIn.liveBufferBytes());
        assertEquals(100, send(device, "currentAllocatedSize"));
    }

    @Test
    void aPrivateBufferHasNoContents() {
        long hidden = own(send(device, "newBufferWithLength:options:", 16, 32));
        assertViolates("private-buffer-contents", () -> assertEquals(0, send(hidden, "contents")));
    }

    @Test
    void aSharedBufferIsNotToldOfModifications() {
        assertViolates("did-modify-not-managed", () -> send(buffer(4), "didModifyRange:", new Range(0, 4)));
    }

    @Test
    void managedStorageIsRefusedRatherThanImitatedBadly() {
        assertViolates("invalid-enum-value", () -> send(device, "newBufferWithLength:options:", 16, 48));
    }

    @Test
    void anInjectedFailureStrikesAsOftenAsAsked() {
        standIn.inject(Fault.NIL_BUFFER, 2);
        assertEquals(0, buffer(4));
        assertEquals(0, buffer(4));
        assertNotEquals(0, buffer(4));
    }

    @Test
    void aResetUndoesProfileAndFaults() {
        standIn.use(Profile.appleSilicon().withGpus());
        standIn.inject(Fault.NIL_BUFFER);
        standIn.reset();
        device = own(call("MTLCreateSystemDefaultDevice"));
        assertNotEquals(0, buffer(4));
    }

    private List<Object> abilities() {
        return List.of(
                ask(device, "hasUnifiedMemory"),
                send(device, "readWriteTextureSupport"),
                ask(device, "supports32BitFloatFiltering"),
                send(device, "argumentBuffersSupport"),
                (byte) call("MPSSupportsMTLDevice", device) != 0);
    }

    @Test
    void eachProfileTellsItsOwnAbilities() {
        assertEquals(List.of(true, 2L, true, 1L, true), abilities());
        switchTo(Profile.intelOrAmd());
        assertEquals(List.of(false, 1L, true, 1L, true), abilities());
        switchTo(Profile.paravirtual());
        assertEquals(List.of(true, 1L, false, 0L, false), abilities());
    }

    @Test
    void aLabelCanBeReadBackAndIsSeenByTheTestAfterItsObjectHasGone() {
        long buffer = buffer(4);
        assertEquals(0, send(buffer, "label"));
        send(buffer, "setLabel:", string("weights"));
        long queue = queue();
        inPool(() -> blit(send(queue, "commandBuffer"), b -> send(b.id(), "setLabel:", string("upload"))));
        assertEquals("weights", text(send(buffer, "label")));
        assertEquals(
                List.of(new Label("MTLBuffer", "weights"), new Label("MTLBlitCommandEncoder", "upload")),
                standIn.takeLabels());
        assertViolates("wrong-class", () -> send(buffer, "setLabel:", queue));
    }

    @Test
    void eachKindOfObjectCanBeMadeToFailOnce() {
        Map<Fault, LongSupplier> makers = Map.of(
                Fault.NIL_FENCE, () -> send(device, "newFence"),
                Fault.NIL_TEXTURE, () -> send(device, "newTextureWithDescriptor:", instanceOf("MTLTextureDescriptor")),
                Fault.NIL_SAMPLER,
                        () -> send(device, "newSamplerStateWithDescriptor:", instanceOf("MTLSamplerDescriptor")));
        makers.forEach((fault, maker) -> {
            standIn.inject(fault);
            assertEquals(0, maker.getAsLong(), fault.name());
            assertNotEquals(0, own(maker.getAsLong()), fault.name());
        });
    }
}
