// Every value of Apple's that the stand-in uses, in C or in Java. They are lists so that they can also be described.
#pragma once
#include "types.h"

// X(name, value, the first macOS that has it)
#define LANGUAGE_VERSIONS(X)                          \
    X(MTLLanguageVersion1_1, 0x10001, MACOS(10, 11))  \
    X(MTLLanguageVersion1_2, 0x10002, MACOS(10, 12))  \
    X(MTLLanguageVersion2_0, 0x20000, MACOS(10, 13))  \
    X(MTLLanguageVersion2_1, 0x20001, MACOS(10, 14))  \
    X(MTLLanguageVersion2_2, 0x20002, MACOS(10, 15))  \
    X(MTLLanguageVersion2_3, 0x20003, MACOS(11, 0))   \
    X(MTLLanguageVersion2_4, 0x20004, MACOS(12, 0))   \
    X(MTLLanguageVersion3_0, 0x30000, MACOS(13, 0))   \
    X(MTLLanguageVersion3_1, 0x30001, MACOS(14, 0))   \
    X(MTLLanguageVersion3_2, 0x30002, MACOS(15, 0))   \
    X(MTLLanguageVersion4_0, 0x40000, MACOS(26, 0))   \
    X(MTLLanguageVersion4_1, 0x40001, MACOS(27, 0))

// S(X, name, value of the scalar, its size). The vectors of 2, 3 and 4 follow each scalar.
#define SCALARS(S, X)                                                                                 \
    S(X, Float, 3, 4) S(X, Half, 16, 2) S(X, Int, 29, 4) S(X, UInt, 33, 4) S(X, Short, 37, 2)         \
    S(X, UShort, 41, 2) S(X, Char, 45, 1) S(X, UChar, 49, 1) S(X, Bool, 53, 1) S(X, Long, 81, 8)      \
    S(X, ULong, 85, 8) S(X, BFloat, 121, 2)

#define VECTORS(X, name, first, size)                                                                 \
    X(MTLDataType##name, first) X(MTLDataType##name##2, first + 1)                                    \
    X(MTLDataType##name##3, first + 2) X(MTLDataType##name##4, first + 3)

#define MATRICES(X, name, first)                                                                      \
    X(name##2x2, first) X(name##2x3, first + 1) X(name##2x4, first + 2)                               \
    X(name##3x2, first + 3) X(name##3x3, first + 4) X(name##3x4, first + 5)                           \
    X(name##4x2, first + 6) X(name##4x3, first + 7) X(name##4x4, first + 8)

// X(name, value)
#define CONSTANTS(X)                                                                                  \
    X(NSUTF8StringEncoding, 4)                                                                        \
    SCALARS(VECTORS, X) MATRICES(X, MTLDataTypeFloat, 7) MATRICES(X, MTLDataTypeHalf, 20)             \
    X(MTLDataTypeNone, 0) X(MTLDataTypeStruct, 1) X(MTLDataTypeArray, 2)                              \
    X(MTLDataTypeTexture, 58) X(MTLDataTypeSampler, 59) X(MTLDataTypePointer, 60)                     \
    X(MTLGPUFamilyApple1, 1001) X(MTLGPUFamilyApple2, 1002) X(MTLGPUFamilyApple3, 1003)               \
    X(MTLGPUFamilyApple4, 1004) X(MTLGPUFamilyApple5, 1005) X(MTLGPUFamilyApple6, 1006)               \
    X(MTLGPUFamilyApple7, 1007) X(MTLGPUFamilyApple8, 1008) X(MTLGPUFamilyApple9, 1009)               \
    X(MTLGPUFamilyApple10, 1010) X(MTLGPUFamilyMac1, 2001) X(MTLGPUFamilyMac2, 2002)                  \
    X(MTLGPUFamilyCommon1, 3001) X(MTLGPUFamilyCommon2, 3002) X(MTLGPUFamilyCommon3, 3003)            \
    X(MTLGPUFamilyMetal3, 5001) X(MTLGPUFamilyMetal4, 5002)                                           \
    X(MTLShaderValidationDefault, 0) X(MTLShaderValidationDisabled, 2)                                \
    X(MTLFunctionLogTypeValidation, 0) X(MTLCommandBufferErrorOptionEncoderExecutionStatus, 1)        \
    X(MTLCommandEncoderErrorStateCompleted, 1) X(MTLCommandEncoderErrorStateAffected, 2)              \
    X(MTLCommandEncoderErrorStatePending, 3) X(MTLCommandEncoderErrorStateFaulted, 4)                 \
    X(MPSGraphOptimizationLevel0, 0) X(MPSGraphOptimizationLevel1, 1)                                 \
    X(MTLMathModeSafe, 0) X(MTLMathModeRelaxed, 1) X(MTLMathModeFast, 2)                              \
    X(MTLMathFloatingPointFunctionsFast, 0) X(MTLMathFloatingPointFunctionsPrecise, 1)                \
    X(MTLFunctionTypeVertex, 1) X(MTLFunctionTypeFragment, 2)                                         \
    X(MTLFunctionTypeKernel, 3) X(MTLFunctionTypeVisible, 5)                                          \
    X(MTLLibraryErrorUnsupported, 1) X(MTLLibraryErrorInternal, 2)                                    \
    X(MTLLibraryErrorCompileFailure, 3) X(MTLLibraryErrorCompileWarning, 4)                           \
    X(MTLLibraryErrorFunctionNotFound, 5)                                                             \
    X(MTLPipelineOptionBindingInfo, 1) X(MTLPipelineOptionBufferTypeInfo, 2)                          \
    X(MTLBindingTypeBuffer, 0) X(MTLBindingTypeThreadgroupMemory, 1) X(MTLBindingTypeTexture, 2)      \
    X(MTLBindingTypeSampler, 3) X(MTLBindingTypeVisibleFunctionTable, 24)                             \
    X(MTLBindingAccessReadOnly, 0) X(MTLBindingAccessReadWrite, 1)                                    \
    X(MTLResourceCPUCacheModeWriteCombined, 1) X(MTLResourceStorageModeShared, 0)                     \
    X(MTLResourceStorageModePrivate, 32) X(MTLResourceHazardTrackingModeTracked, 512)                 \
    X(MTLCommandBufferStatusNotEnqueued, 0) X(MTLCommandBufferStatusCommitted, 2)                     \
    X(MTLCommandBufferStatusScheduled, 3) X(MTLCommandBufferStatusCompleted, 4)                       \
    X(MTLCommandBufferStatusError, 5) X(MTLCommandBufferErrorInvalidResource, 9)                      \
    X(MTLCommandBufferErrorInternal, 1) X(MTLDispatchTypeSerial, 0)                                   \
    X(MTLBindingAccessWriteOnly, 2) X(MTLDispatchTypeConcurrent, 1)                                   \
    X(MTLCommandBufferErrorPageFault, 3)                                                              \
    X(MTLResourceStorageModeManaged, 16) X(MTLResourceHazardTrackingModeUntracked, 256)               \
    X(MTLResourceUsageRead, 1) X(MTLResourceUsageWrite, 2)                                            \
    X(MTLBarrierScopeBuffers, 1) X(MTLBarrierScopeTextures, 2)                                        \
    X(MTLHeapTypeAutomatic, 0) X(MTLHeapTypePlacement, 1)                                             \
    X(MTLArgumentBuffersTier1, 0) X(MTLArgumentBuffersTier2, 1)                                       \
    X(MTLReadWriteTextureTier1, 1) X(MTLReadWriteTextureTier2, 2)                                     \
    X(MTLReadWriteTextureTierNone, 0) X(MTLTextureUsageUnknown, 0)                                    \
    X(MTLTextureUsageShaderRead, 1) X(MTLTextureUsageShaderWrite, 2)                                  \
    X(MTLTextureType1D, 0) X(MTLTextureType2D, 2) X(MTLTextureType2DArray, 3) X(MTLTextureType3D, 7)  \
    X(MTLSamplerMinMagFilterNearest, 0) X(MTLSamplerMinMagFilterLinear, 1)                            \
    X(MTLSamplerAddressModeClampToEdge, 0) X(MTLSamplerAddressModeClampToZero, 4)                     \
    X(MTLSamplerAddressModeRepeat, 2) X(MTLSamplerAddressModeMirrorRepeat, 3)                         \
    X(MPSDataTypeFloat16, 268435472) X(MPSDataTypeFloat32, 268435488)                                 \
    X(MPSDataTypeInt8, 536870920) X(MPSDataTypeInt16, 536870928)                                      \
    X(MPSDataTypeInt32, 536870944) X(MPSDataTypeInt64, 536870976)                                     \
    X(MPSDataTypeUInt8, 8) X(MPSDataTypeUInt16, 16) X(MPSDataTypeUInt32, 32)                          \
    X(MPSDataTypeUInt64, 64) X(MPSDataTypeBool, 2147483656) X(MPSDataTypeBFloat16, 2415919120)        \
    X(MPSGraphOptionsSynchronizeResults, 1)                                                           \
    X(MTLCaptureDestinationDeveloperTools, 1) X(MTLCaptureDestinationGPUTraceDocument, 2)             \
    X(MTLCaptureErrorNotSupported, 1) X(MTLCaptureErrorInvalidDescriptor, 3)

// X(name, value, channels, bits of a channel, encoding, the first tier that can read and write it in one kernel or 0)
#define PIXEL_FORMATS(X)                                                                                              \
    X(MTLPixelFormatR8Unorm, 10, R, 8, UNORM, 2) X(MTLPixelFormatR8Snorm, 12, R, 8, SNORM, 0)                         \
    X(MTLPixelFormatR8Uint, 13, R, 8, UINT, 2) X(MTLPixelFormatR8Sint, 14, R, 8, SINT, 2)                             \
    X(MTLPixelFormatR16Unorm, 20, R, 16, UNORM, 0) X(MTLPixelFormatR16Snorm, 22, R, 16, SNORM, 0)                     \
    X(MTLPixelFormatR16Uint, 23, R, 16, UINT, 2) X(MTLPixelFormatR16Sint, 24, R, 16, SINT, 2)                         \
    X(MTLPixelFormatR16Float, 25, R, 16, FLOAT, 2) X(MTLPixelFormatRG8Unorm, 30, RG, 8, UNORM, 0)                     \
    X(MTLPixelFormatRG8Snorm, 32, RG, 8, SNORM, 0) X(MTLPixelFormatRG8Uint, 33, RG, 8, UINT, 0)                       \
    X(MTLPixelFormatRG8Sint, 34, RG, 8, SINT, 0) X(MTLPixelFormatR32Uint, 53, R, 32, UINT, 1)                         \
    X(MTLPixelFormatR32Sint, 54, R, 32, SINT, 1) X(MTLPixelFormatR32Float, 55, R, 32, FLOAT, 1)                       \
    X(MTLPixelFormatRG16Unorm, 60, RG, 16, UNORM, 0) X(MTLPixelFormatRG16Snorm, 62, RG, 16, SNORM, 0)                 \
    X(MTLPixelFormatRG16Uint, 63, RG, 16, UINT, 0) X(MTLPixelFormatRG16Sint, 64, RG, 16, SINT, 0)                     \
    X(MTLPixelFormatRG16Float, 65, RG, 16, FLOAT, 0) X(MTLPixelFormatRGBA8Unorm, 70, RGBA, 8, UNORM, 2)               \
    X(MTLPixelFormatRGBA8Unorm_sRGB, 71, RGBA, 8, SRGB, 0) X(MTLPixelFormatRGBA8Snorm, 72, RGBA, 8, SNORM, 0)         \
    X(MTLPixelFormatRGBA8Uint, 73, RGBA, 8, UINT, 2) X(MTLPixelFormatRGBA8Sint, 74, RGBA, 8, SINT, 2)                 \
    X(MTLPixelFormatBGRA8Unorm, 80, BGRA, 8, UNORM, 0) X(MTLPixelFormatBGRA8Unorm_sRGB, 81, BGRA, 8, SRGB, 0)         \
    X(MTLPixelFormatRG32Uint, 103, RG, 32, UINT, 0) X(MTLPixelFormatRG32Sint, 104, RG, 32, SINT, 0)                   \
    X(MTLPixelFormatRG32Float, 105, RG, 32, FLOAT, 0) X(MTLPixelFormatRGBA16Unorm, 110, RGBA, 16, UNORM, 0)           \
    X(MTLPixelFormatRGBA16Snorm, 112, RGBA, 16, SNORM, 0) X(MTLPixelFormatRGBA16Uint, 113, RGBA, 16, UINT, 2)         \
    X(MTLPixelFormatRGBA16Sint, 114, RGBA, 16, SINT, 2) X(MTLPixelFormatRGBA16Float, 115, RGBA, 16, FLOAT, 2)         \
    X(MTLPixelFormatRGBA32Uint, 123, RGBA, 32, UINT, 2) X(MTLPixelFormatRGBA32Sint, 124, RGBA, 32, SINT, 2)           \
    X(MTLPixelFormatRGBA32Float, 125, RGBA, 32, FLOAT, 2)

#define ENUMERATOR(name, value, ...) name = value,
enum { CONSTANTS(ENUMERATOR) LANGUAGE_VERSIONS(ENUMERATOR) PIXEL_FORMATS(ENUMERATOR) };
