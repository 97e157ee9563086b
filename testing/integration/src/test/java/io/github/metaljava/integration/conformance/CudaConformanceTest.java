package io.github.metaljava.integration.conformance;

import io.github.metaljava.conformance.FreshDevice;
import org.junit.platform.suite.api.ConfigurationParameter;

/** The conformance suite on an NVIDIA GPU, where there is one. */
@RunsConformance
@ConfigurationParameter(key = FreshDevice.DEVICE_ID, value = "cuda")
class CudaConformanceTest {}
