package io.github.metaljava;

import io.github.metaljava.internal.spi.DeviceDescription;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a device is.
 *
 * @see Device#info
 * @see Metal#devices
 */
public final class DeviceInfo {
    private final String id;
    final DeviceDescription description;

    DeviceInfo(String id, DeviceDescription description) {
        this.id = id;
        this.description = description;
    }

    /** {@return the id to pass to {@link Metal#open}} */
    public String id() {
        return id;
    }

    /**
     * {@return the name that its maker gave it, such as "Apple M2"}
     *
     * @metal MTLDevice name
     */
    public String name() {
        return description.name();
    }

    /**
     * {@return whether the device has a feature}
     *
     * @param feature the feature to ask about
     * @metal MTLDevice supportsFamily:
     * @metal NSProcessInfo processInfo operatingSystemVersion
     */
    public boolean supports(DeviceFeature feature) {
        return feature.isIn(description);
    }

    /**
     * {@return whether a kernel can have {@code access::read_write} to a texture of this format}
     *
     * @param format the format to ask about
     * @metal MTLDevice readWriteTextureSupport
     */
    public boolean supportsReadWrite(PixelFormat format) {
        return format.allowsReadWrite(description.capabilities());
    }

    /**
     * {@return Metal's GPU families that it supports, such as "Apple7", "Mac2" and "Metal3"} Prefer to ask for a
     * feature.
     *
     * @metal MTLDevice supportsFamily:
     */
    public List<String> families() {
        return description.families().stream()
                .sorted()
                .map(family ->
                        family.name().charAt(0) + family.name().substring(1).toLowerCase(Locale.ROOT))
                .toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DeviceInfo info && id.equals(info.id) && name().equals(info.name());
    }

    @Override
    public int hashCode() {
        return id.hashCode();
    }

    @Override
    public String toString() {
        return id + " (" + name() + ")";
    }
}
