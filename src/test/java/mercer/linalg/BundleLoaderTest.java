package mercer.linalg;

import static org.assertj.core.api.Assertions.assertThat;

import org.bytedeco.javacpp.Pointer;
import org.bytedeco.openblas.global.openblas_nolapack;
import org.junit.jupiter.api.Test;

/** The tests' class path has a JavaCPP and an OpenBLAS of its own, as a cluster's may. */
class BundleLoaderTest {
  @Test
  void theBundleIsNotTheCopyOnTheClassPath() throws ClassNotFoundException {
    ClassLoader bundle = BundleLoader.cblas().getClass().getClassLoader();
    assertThat(bundle.loadClass(Pointer.class.getName())).isNotSameAs(Pointer.class);
  }

  @Test
  void bothCopiesComputeInOneProcess() {
    double[] values = {3, 4};
    assertThat(openblas_nolapack.cblas_ddot(2, values, 1, values, 1)).isEqualTo(25);

    Cblas cblas = BundleLoader.cblas();
    long address = cblas.malloc(3L * Double.BYTES);
    cblas.view(address, 3).put(values).put(0);
    cblas.syrk(true, 1, 2, 1, address, 2, 0, address + 2L * Double.BYTES, 1);
    assertThat(cblas.view(address, 3).get(2)).isEqualTo(25);
    cblas.free(address);
  }
}
