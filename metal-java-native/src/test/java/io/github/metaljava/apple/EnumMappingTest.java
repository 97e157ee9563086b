package io.github.metaljava.apple;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.apple.bindings.AbiTables;
import io.github.metaljava.apple.objc.MacOs;
import io.github.metaljava.apple.objc.NsError;
import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.msl.ReflectedType;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.spi.GpuFamily;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnumMappingTest {
    @Test
    void everyDataTypeIsReadAsItsNameSays() {
        Pattern numericName = Pattern.compile("MTLDataType([A-Za-z]+)(?:(\\d)x)?(\\d)?");
        Set<String> scalars = Stream.of(Scalar.values()).map(Scalar::name).collect(Collectors.toSet());
        int numericTypes = 0;
        for (Map<String, String> row : AbiTables.constantsOf("MTLDataType")) {
            long code = Long.parseLong(row.get("value"));
            Matcher name = numericName.matcher(row.get("constant"));
            if (name.matches() && scalars.contains(name.group(1).toUpperCase(Locale.ROOT))) {
                ReflectedType.Numeric type = new ReflectedType.Numeric(
                        Scalar.valueOf(name.group(1).toUpperCase(Locale.ROOT)),
                        name.group(2) == null ? 1 : Integer.parseInt(name.group(2)),
                        name.group(3) == null ? 1 : Integer.parseInt(name.group(3)));
                assertEquals(type, DataTypes.leaf(code));
                assertEquals(code, DataTypes.code(type));
                numericTypes++;
            } else {
                assertInstanceOf(ReflectedType.Opaque.class, DataTypes.leaf(code), row.get("constant"));
            }
        }
        assertEquals(12 * 4 + 2 * 9, numericTypes);
    }

    @Test
    void everyScalarOfATensorHasTheCodeOfItsNameInMps() {
        Map<String, Long> codes = AbiTables.constantsOf("MPSDataType").stream()
                .collect(Collectors.toMap(row -> row.get("constant"), row -> Long.valueOf(row.get("value"))));
        for (Scalar scalar : Scalar.values()) {
            int bits = 8 * scalar.byteSize();
            String name = switch (scalar) {
                case BOOL -> "Bool";
                case BFLOAT -> "BFloat" + bits;
                case HALF, FLOAT -> "Float" + bits;
                default -> (scalar.name().startsWith("U") ? "UInt" : "Int") + bits;
            };
            assertEquals(codes.get("MPSDataType" + name), Integer.toUnsignedLong(Tensors.code(scalar)), name);
        }
    }

    @Test
    void everyFamilyIsAskedForByItsOwnCode() {
        Map<String, Long> codes = AbiTables.constantsOf("MTLGPUFamily").stream()
                .collect(Collectors.toMap(
                        row -> row.get("constant").toUpperCase(Locale.ROOT), row -> Long.valueOf(row.get("value"))));
        for (GpuFamily family : GpuFamily.values()) {
            assertEquals(codes.get("MTLGPUFAMILY" + family), DeviceProperties.code(family));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {13, 14, 15, 26, 27})
    void eachSystemOffersTheLanguagesThatItHas(int major) {
        TreeMap<MslVersion, Long> available = new TreeMap<>();
        for (Map<String, String> row : AbiTables.constantsOf("MTLLanguageVersion")) {
            String[] parts =
                    row.get("constant").replace("MTLLanguageVersion", "").split("_");
            if (AbiTables.since(row) <= major * 100) {
                available.put(
                        new MslVersion(Integer.parseInt(parts[0]), Integer.parseInt(parts[1])),
                        Long.valueOf(row.get("value")));
            }
        }
        assertEquals(available.lastKey(), LanguageVersions.newest(new MacOs(major, 0), Set.of(GpuFamily.METAL4)));
        available
                .tailMap(new MslVersion(2, 0))
                .forEach((version, code) -> assertEquals(code, LanguageVersions.code(version)));
    }

    @Test
    void everyCommandBufferErrorHasItsOwnExplanation() {
        Set<Long> codes = AbiTables.constantsOf("MTLCommandBufferError").stream()
                .map(row -> Long.valueOf(row.get("value")))
                .collect(Collectors.toSet());
        // Code 0 is no error, and stands here for the explanation of an unknown one.
        Set<String> explanations = codes.stream()
                .map(code -> GpuFaults.explain(new NsError("MTLCommandBufferErrorDomain", code, "")))
                .map(text -> text.substring(0, text.indexOf("Metal says")))
                .collect(Collectors.toSet());
        assertTrue(codes.contains(0L));
        assertEquals(codes.size(), explanations.size());
    }
}
