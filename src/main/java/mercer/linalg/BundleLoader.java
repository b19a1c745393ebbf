package mercer.linalg;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Enumeration;
import org.jspecify.annotations.Nullable;

/**
 * Loads JavaCPP and OpenBLAS from a folder of Mercer's jar that no other loader searches. Native
 * code has their class names built in, so they cannot be relocated; hidden like this, they neither
 * replace another version on the class path nor are replaced by it.
 */
final class BundleLoader extends ClassLoader {
  /**
   * JavaCPP cannot load OpenBLAS from loose files, so a folder of classes, as in tests, uses the
   * jars on its class path.
   */
  private static final String FOLDER =
      String.valueOf(BundleLoader.class.getResource("BundleLoader.class")).startsWith("file:")
          ? ""
          : "META-INF/mercer/";

  /** By name: a class literal would link it in the wrong loader. */
  private static final String BRIDGE = "mercer.linalg.BundledCblas";

  private BundleLoader() {
    super("mercer-bundle", BundleLoader.class.getClassLoader());
  }

  /** Throws a {@link LinkageError} where the native libraries do not load. */
  static Cblas cblas() {
    try {
      return new BundleLoader()
          .loadClass(BRIDGE)
          .asSubclass(Cblas.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw new LinkageError(cause.toString(), cause);
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith("org.bytedeco.") && !name.startsWith(BRIDGE)) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded == null ? findClass(name) : loaded;
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
      if (file == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] code = file.readAllBytes();
      return defineClass(name, code, 0, code.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  @Override
  public @Nullable URL getResource(String name) {
    return getParent().getResource(place(name));
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    return getParent().getResources(place(name));
  }

  private static String place(String resource) {
    return resource.contains("bytedeco/") ? FOLDER + resource : resource;
  }
}
