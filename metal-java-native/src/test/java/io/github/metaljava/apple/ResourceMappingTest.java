package io.github.metaljava.apple;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.apple.bindings.AbiTables;
import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.msl.ReflectedType;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.msl.TextureKind;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.internal.spi.TexelFormat;
import io.github.metaljava.internal.spi.TexelFormat.Channels;
import io.github.metaljava.internal.spi.TexelFormat.Encoding;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResourceMappingTest {
    @Test
    void everyOrdinaryPixelFormatHasTheCodeOfItsName() {
        Pattern ordinary = Pattern.compile("MTLPixelFormat(R|RG|RGBA|BGRA)(8|16|32)(Unorm|Snorm|Uint|Sint|Float)");
        Map<String, Long> codes = codes("MTLPixelFormat");
        int formats = 0;
        for (Map.Entry<String, Long> apple : codes.entrySet()) {
            Matcher name = ordinary.matcher(apple.getKey());
            if (name.matches()) {
                TexelFormat format = new TexelFormat(
                        Channels.valueOf(name.group(1)),
                        Integer.parseInt(name.group(2)),
                        Encoding.valueOf(name.group(3).toUpperCase(Locale.ROOT)));
                assertEquals(apple.getValue(), PixelFormats.code(format), apple.getKey());
                formats++;
            }
        }
        assertEquals(3 * (4 + 5 + 3) + 1, formats);
        for (Channels channels : List.of(Channels.RGBA, Channels.BGRA)) {
            assertEquals(
                    codes.get("MTLPixelFormat" + channels + "8Unorm_sRGB"),
                    PixelFormats.code(new TexelFormat(channels, 8, Encoding.SRGB)));
        }
    }

    @ParameterizedTest
    @CsvSource({"SHARED, Shared", "MANAGED, Managed", "PRIVATE, Private"})
    void everyStorageModeIsTracked(StorageMode storage, String name) {
        Map<String, Long> codes = codes("MTLResourceOptions");
        assertEquals(
                codes.get("MTLResourceStorageMode" + name) | codes.get("MTLResourceHazardTrackingModeTracked"),
                ResourceOptions.of(storage));
    }

    @ParameterizedTest
    @CsvSource({
        "CLAMP_TO_EDGE, ClampToEdge",
        "CLAMP_TO_ZERO, ClampToZero",
        "REPEAT, Repeat",
        "MIRRORED_REPEAT, MirrorRepeat"
    })
    void everyAddressingHasApplesCode(SamplerState.Addressing addressing, String name) {
        assertEquals(codes("MTLSamplerAddressMode").get("MTLSamplerAddressMode" + name), AppleSampler.code(addressing));
    }

    @ParameterizedTest
    @CsvSource({
        "1D, Float, ReadOnly, 1, TEXTURE_1D, true, false, 1",
        "2D, Half, WriteOnly, 0, TEXTURE_2D, false, true, 1",
        "2DArray, UInt, ReadWrite, 5, TEXTURE_2D_ARRAY, true, true, 5",
        "3D, Short, ReadOnly, -1, TEXTURE_3D, true, false, 1"
    })
    void aTextureParameterIsReadWithItsKindAccessAndLength(
            String type,
            String scalar,
            String access,
            long length,
            TextureKind kind,
            boolean readable,
            boolean writable,
            int count) {
        assertEquals(
                new ReflectedType.Texture(
                        kind, Scalar.valueOf(scalar.toUpperCase(Locale.ROOT)), readable, writable, count),
                texture(type, scalar, false, access, length));
    }

    @ParameterizedTest
    @CsvSource({
        "2D, Float, true, depth2d",
        "Cube, Float, true, depthcube",
        "Cube, Float, false, texturecube",
        "2DMultisample, Half, false, texture2d_ms",
        "TextureBuffer, Int, false, texture_buffer",
        "2D, ULong, false, texture2d"
    })
    void aTextureThatCannotBeMadeIsOpaqueAndNamed(String type, String scalar, boolean depth, String word) {
        assertEquals(new ReflectedType.Opaque(word), texture(type, scalar, depth, "ReadOnly", 1));
    }

    private static ReflectedType texture(String type, String scalar, boolean depth, String access, long length) {
        return TextureReflection.of(
                codes("MTLTextureType").get("MTLTextureType" + type),
                codes("MTLDataType").get("MTLDataType" + scalar),
                depth,
                codes("MTLBindingAccess").get("MTLBindingAccess" + access),
                length);
    }

    private static Map<String, Long> codes(String enumName) {
        return AbiTables.constantsOf(enumName).stream()
                .collect(Collectors.toMap(row -> row.get("constant"), row -> Long.valueOf(row.get("value"))));
    }
}
