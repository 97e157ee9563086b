package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLLanguageVersion2_0;
import static io.github.metaljava.apple.bindings.Bindings.MTLLanguageVersion2_1;
import static io.github.metaljava.apple.bindings.Bindings.MTLLanguageVersion2_2;
import static io.github.metaljava.apple.bindings.Bindings.MTLLanguageVersion2_3;
import static io.github.metaljava.apple.bindings.Bindings.MTLLanguageVersion2_4;
import static io.github.metaljava.apple.bindings.Bindings.MTLLanguageVersion3_0;
import static io.github.metaljava.apple.bindings.Bindings.MTLLanguageVersion3_1;
import static io.github.metaljava.apple.bindings.Bindings.MTLLanguageVersion3_2;
import static io.github.metaljava.apple.bindings.Bindings.MTLLanguageVersion4_0;
import static io.github.metaljava.apple.bindings.Bindings.MTLLanguageVersion4_1;

import io.github.metaljava.apple.objc.MacOs;
import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.spi.GpuFamily;
import java.util.Set;

/** {@code MTLLanguageVersion}. Metal has no query for the versions that it accepts: they follow the system and the GPU. */
final class LanguageVersions {
    private LanguageVersions() {}

    static MslVersion newest(MacOs macOs, Set<GpuFamily> families) {
        return switch (macOs.major()) {
            case 13 -> new MslVersion(3, 0);
            case 14 -> new MslVersion(3, 1);
            case 15 -> new MslVersion(3, 2);
            default ->
                families.contains(GpuFamily.METAL4)
                        ? new MslVersion(4, macOs.major() >= 27 ? 1 : 0)
                        : new MslVersion(3, 2);
        };
    }

    static long code(MslVersion version) {
        return switch (version.toString()) {
            case "2.0" -> MTLLanguageVersion2_0();
            case "2.1" -> MTLLanguageVersion2_1();
            case "2.2" -> MTLLanguageVersion2_2();
            case "2.3" -> MTLLanguageVersion2_3();
            case "2.4" -> MTLLanguageVersion2_4();
            case "3.0" -> MTLLanguageVersion3_0();
            case "3.1" -> MTLLanguageVersion3_1();
            case "3.2" -> MTLLanguageVersion3_2();
            case "4.0" -> MTLLanguageVersion4_0();
            case "4.1" -> MTLLanguageVersion4_1();
            default -> throw new IllegalArgumentException("There is no MSL " + version);
        };
    }
}
