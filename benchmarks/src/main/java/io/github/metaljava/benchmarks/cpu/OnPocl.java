package io.github.metaljava.benchmarks.cpu;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** PoCL with one thread, through the OpenCL loader of its conda environment. A JVM can try one of its methods. */
final class OnPocl implements Contender {
    /** The ways in which PoCL can make loops of a work-group. */
    static final List<String> METHODS = List.of("loopvec", "loops", "cbs");

    private static final String LOADER = "lib/libOpenCL.so.1";
    private static final String VENDOR = "etc/OpenCL/vendors/pocl.icd";

    private static final long CL_DEVICE_TYPE_CPU = 1 << 1;
    private static final int CL_DEVICE_MAX_COMPUTE_UNITS = 0x1002;
    private static final long CL_MEM_COPY_HOST_PTR = 1 << 5;

    private final Arena arena = Arena.global();
    private final Map<String, MethodHandle> functions = new HashMap<>();
    private final SymbolLookup library;
    private final MemorySegment queue;
    private final MemorySegment kernel;
    private final MemorySegment[] buffers = new MemorySegment[3];
    private final MemorySegment grid;
    private final MemorySegment group;
    private final int count;

    OnPocl(Work work, Path environment, String method) throws Throwable {
        library = SymbolLookup.libraryLookup(environment.resolve(LOADER), arena)
                .or(Linker.nativeLinker().defaultLookup());
        setVariable("OCL_ICD_VENDORS", environment.resolve(VENDOR).toString());
        setVariable("POCL_DEVICES", "cpu");
        setVariable("POCL_CPU_MAX_CU_COUNT", "1");
        setVariable("POCL_WORK_GROUP_METHOD", method);
        MemorySegment devices = findDevice();
        MemorySegment context = create("clCreateContext", NULL, 1, devices, NULL, NULL);
        queue = create("clCreateCommandQueue", context, devices.get(ADDRESS, 0), 0L);
        MemorySegment sources = arena.allocateFrom(ADDRESS, arena.allocateFrom(Work.source("kernels.cl")));
        MemorySegment program = create("clCreateProgramWithSource", context, 1, sources, NULL);
        call("clBuildProgram", program, 1, devices, arena.allocateFrom("-cl-std=CL3.0 -cl-mad-enable"), NULL, NULL);
        kernel = create("clCreateKernel", program, arena.allocateFrom(work.kernel()));
        for (int i = 0; i < buffers.length; i++) {
            MemorySegment contents = arena.allocateFrom(JAVA_FLOAT, work.contents(i));
            buffers[i] = create("clCreateBuffer", context, CL_MEM_COPY_HOST_PTR, contents.byteSize(), contents);
            call("clSetKernelArg", kernel, i, ADDRESS.byteSize(), arena.allocateFrom(ADDRESS, buffers[i]));
        }
        call("clSetKernelArg", kernel, 3, JAVA_INT.byteSize(), arena.allocateFrom(JAVA_INT, work.columns));
        grid = arena.allocateFrom(JAVA_LONG, work.shape.width(), work.shape.height());
        group = arena.allocateFrom(JAVA_LONG, work.shape.groupWidth(), work.shape.groupHeight());
        count = work.rows * work.columns;
    }

    static boolean isIn(Path environment) {
        return Files.exists(environment.resolve(LOADER)) && Files.exists(environment.resolve(VENDOR));
    }

    private void setVariable(String name, String value) throws Throwable {
        call("setenv", arena.allocateFrom(name), arena.allocateFrom(value), 1);
    }

    /** Returns an array of one device. */
    private MemorySegment findDevice() throws Throwable {
        MemorySegment platforms = arena.allocate(ADDRESS);
        MemorySegment devices = arena.allocate(ADDRESS);
        MemorySegment threads = arena.allocate(JAVA_INT);
        call("clGetPlatformIDs", 1, platforms, NULL);
        call("clGetDeviceIDs", platforms.get(ADDRESS, 0), CL_DEVICE_TYPE_CPU, 1, devices, NULL);
        call(
                "clGetDeviceInfo",
                devices.get(ADDRESS, 0),
                CL_DEVICE_MAX_COMPUTE_UNITS,
                threads.byteSize(),
                threads,
                NULL);
        if (threads.get(JAVA_INT, 0) != 1) {
            throw new IllegalStateException("PoCL was asked for one thread, and has " + threads.get(JAVA_INT, 0) + ".");
        }
        return devices;
    }

    @Override
    public void run() throws Throwable {
        call("clEnqueueNDRangeKernel", queue, kernel, 2, NULL, grid, group, 0, NULL, NULL);
        call("clFinish", queue);
    }

    @Override
    public float[] output() throws Throwable {
        MemorySegment copy = arena.allocate(JAVA_FLOAT, count);
        call("clEnqueueReadBuffer", queue, buffers[2], 1, 0L, copy.byteSize(), copy, 0, NULL, NULL);
        return copy.toArray(JAVA_FLOAT);
    }

    /** Calls a function that returns its status. */
    private void call(String name, Object... arguments) throws Throwable {
        require(name, (int) invoke(name, JAVA_INT, Arrays.asList(arguments)));
    }

    /** Calls a function that returns an object, and its status through one more argument. */
    private MemorySegment create(String name, Object... arguments) throws Throwable {
        MemorySegment status = arena.allocate(JAVA_INT);
        List<Object> all = new ArrayList<>(Arrays.asList(arguments));
        all.add(status);
        MemorySegment object = (MemorySegment) invoke(name, ADDRESS, all);
        require(name, status.get(JAVA_INT, 0));
        return object;
    }

    /** The arguments' classes give the signature. Boxing them costs far less than a thousandth of any kernel here. */
    private Object invoke(String name, MemoryLayout result, List<Object> arguments) throws Throwable {
        return functions
                .computeIfAbsent(name, _ -> {
                    MemoryLayout[] parameters = arguments.stream()
                            .map(each ->
                                    each instanceof Integer ? JAVA_INT : each instanceof Long ? JAVA_LONG : ADDRESS)
                            .toArray(MemoryLayout[]::new);
                    return Linker.nativeLinker()
                            .downcallHandle(library.findOrThrow(name), FunctionDescriptor.of(result, parameters));
                })
                .invokeWithArguments(arguments);
    }

    private static void require(String function, int status) {
        if (status != 0) {
            throw new IllegalStateException(function + " failed with status " + status + ".");
        }
    }
}
