package io.github.metaljava;

import io.github.metaljava.internal.context.DeviceContext;
import io.github.metaljava.internal.context.Validator;
import io.github.metaljava.internal.model.OpenDevice;
import io.github.metaljava.internal.spi.Backend;
import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.DeviceDescription;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The backends on the class path or module path. */
final class Backends {
    /** The artifact of each backend that can be the default, in order of preference. */
    private static final List<Map.Entry<String, String>> KNOWN =
            List.of(Map.entry("apple", "metal-java-native"), Map.entry("cpu", "metal-java-portable"));

    private static final Map.Entry<String, String> CUDA = Map.entry("cuda", "metal-java-portable");

    private static final Pattern ID = Pattern.compile("([a-z]+)(?::(\\d{1,9}))?");

    private final Map<String, Backend> byId = new TreeMap<>();

    Backends(Iterable<Backend> backends) {
        backends.forEach(backend -> byId.putIfAbsent(backend.id(), backend));
    }

    static Backends installed() {
        return Installed.BACKENDS;
    }

    private static final class Installed {
        private static final List<String> OURS = List.of(
                "io.github.metaljava.apple.AppleBackend",
                "io.github.metaljava.portable.cpu.CpuBackend",
                "io.github.metaljava.portable.cuda.CudaBackend");

        static final Backends BACKENDS = load();

        private static Backends load() {
            // Not the context loader: a backend must see the same API classes, and a thread's loader can be anything.
            ClassLoader loader = Backends.class.getClassLoader();
            // No module requires a backend, so a build tool may put one on the class path of a modular program.
            Module classPath = loader.getUnnamedModule();
            Module api = Backends.class.getModule();
            if (api.isNamed()) {
                api.getDescriptor().exports().forEach(export -> api.addExports(export.source(), classPath));
            }
            List<Backend> found = new ArrayList<>();
            ServiceLoader.load(Backend.class, loader).forEach(found::add);
            // The backends' service files have one name, so a jar that merges them usually keeps only one.
            for (String name : OURS) {
                Class<?> type = Class.forName(classPath, name);
                if (type != null && found.stream().noneMatch(type::isInstance)) {
                    found.add(construct(type));
                }
            }
            return new Backends(found);
        }

        private static Backend construct(Class<?> type) {
            try {
                return type.asSubclass(Backend.class).getConstructor().newInstance();
            } catch (ReflectiveOperationException e) {
                throw new ServiceConfigurationError("The backend " + type.getName() + " could not be constructed", e);
            }
        }
    }

    List<DeviceInfo> devices() {
        return byId.values().stream().flatMap(Backends::devicesOf).toList();
    }

    private static Stream<DeviceInfo> devicesOf(Backend backend) {
        try {
            List<DeviceDescription> found = backend.devices();
            return IntStream.range(0, found.size()).mapToObj(i -> new DeviceInfo(idOf(backend, i), found.get(i)));
        } catch (BackendFailure e) {
            // Opening the device by its id gives the reason.
            return Stream.empty();
        }
    }

    private static String idOf(Backend backend, int position) {
        return position == 0 ? backend.id() : backend.id() + ":" + position;
    }

    Device openDefault() {
        StringBuilder reasons = new StringBuilder("There is no device to run kernels on.");
        for (Map.Entry<String, String> known : KNOWN) {
            try {
                return open(known.getKey());
            } catch (NoDeviceException e) {
                reasons.append("\n  ").append(e.getMessage());
            }
        }
        throw new NoDeviceException(reasons.toString(), null);
    }

    Device open(String id) {
        Matcher parts = ID.matcher(id);
        Backend backend = parts.matches() ? byId.get(parts.group(1)) : null;
        if (backend == null) {
            throw absent(id);
        }
        int position = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
        Validator validator = Validator.fromSystemProperty();
        try {
            if (position > 0 && position >= backend.devices().size()) {
                throw absent(id);
            }
            BackendDevice opened = backend.open(position);
            DeviceInfo info = new DeviceInfo(idOf(backend, position), opened.description());
            DeviceLimits limits = new DeviceLimits(opened.description());
            return new Device(new OpenDevice(new DeviceContext(opened, info, limits, validator, HelperMain.class)));
        } catch (BackendFailure e) {
            throw new NoDeviceException("Cannot open the device '%s'. %s".formatted(id, e.getMessage()), e);
        }
    }

    /** Opens a device that another process has under this id. The order of Metal's devices may differ between the two. */
    Device openSame(String id, long registryId) {
        Backend backend = byId.get(id.replaceFirst(":.*", ""));
        if (registryId == 0 || backend == null) {
            return open(id);
        }
        return open(devicesOf(backend)
                .filter(device -> device.description.registryId() == registryId)
                .findFirst()
                .orElseThrow(() -> absent(id))
                .id());
    }

    private NoDeviceException absent(String id) {
        for (Map.Entry<String, String> known :
                Stream.concat(KNOWN.stream(), Stream.of(CUDA)).toList()) {
            if (id.equals(known.getKey()) && !byId.containsKey(id)) {
                return new NoDeviceException(
                        "For the device '%s', add the dependency io.github.metaljava:%s."
                                .formatted(id, known.getValue()),
                        null);
            }
        }
        List<String> ids = devices().stream().map(DeviceInfo::id).toList();
        return new NoDeviceException(
                "There is no device '%s'. %s"
                        .formatted(
                                id,
                                ids.isEmpty()
                                        ? "Add the dependency io.github.metaljava:metal-java-native on a Mac, or"
                                                + " io.github.metaljava:metal-java-portable on Linux."
                                        : "Choose one of " + ids + "."),
                null);
    }
}
