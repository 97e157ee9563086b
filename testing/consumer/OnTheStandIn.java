import io.github.metaljava.Metal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/**
 * Runs a main class as on a Mac that has no clang. Takes its name, and the class path of the stand-in. That needs clang to
 * play Apple's compiler, so it gets a class loader of its own, which the program cannot see.
 */
class OnTheStandIn {
    public static void main(String[] arguments) throws Exception {
        String[] entries = arguments[1].split(":");
        URL[] urls = new URL[entries.length];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = Path.of(entries[i]).toUri().toURL();
        }
        new URLClassLoader(urls, ClassLoader.getPlatformClassLoader())
                .loadClass("io.github.metaljava.standin.StandIn")
                .getMethod("install")
                .invoke(null);
        if (ClassLoader.getSystemResource("org/bytedeco/llvm") != null
                || !Metal.devices().stream().allMatch(device -> device.id().startsWith("apple"))) {
            throw new AssertionError("The program can reach clang.");
        }
        Class.forName(arguments[0]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    }
}
