package mercer.store;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import mercer.data.MeanBasis;
import mercer.data.Schema;
import mercer.exact.ExactFit;
import mercer.exact.WhitenedBasis;
import mercer.kernel.KernelExpression;
import mercer.learn.Hyperparameters;
import mercer.linalg.Tiling;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The saved format of an exact fit, as docs/saved-models.md describes it. */
public final class ModelStore {

  /** A loaded fit, and where its factor lies unread. */
  public record Loaded(Fitted fitted, FactorStore factor) {}

  /** Fills the store of a factor, from the driver or from executors. */
  public interface FactorWriter {
    void writeTo(FactorStore store) throws IOException;
  }

  /** The names of its components are the keys of the file, and must never change. */
  private record Manifest(
      int formatVersion,
      String solver,
      int rows,
      int outputs,
      List<Entries.Input> inputs,
      List<Integer> columnWidths,
      String kernel,
      double noiseVariance,
      double jitter,
      double logMarginalLikelihood,
      List<List<Entries.MeanFactor>> meanTerms,
      Entries.Learning learning,
      double seconds,
      UUID factorId,
      List<Integer> tileSizes,
      NoiseStore.@Nullable Entry noiseField) {}

  private ModelStore() {}

  /** Adds the fit to {@code folder}. */
  public static void write(
      Path folder, Configuration hadoop, Fitted fitted, Tiling tiling, FactorWriter factor)
      throws IOException {
    Bundle bundle = pack(fitted, tiling);
    factor.writeTo(factorStore(folder, hadoop, bundle.manifest(Manifest.class)));
    bundle.write(folder, hadoop);
  }

  /** Reads all but the factor. */
  public static Loaded read(Path folder, Configuration hadoop) throws IOException {
    Bundle bundle = Bundle.read(folder, hadoop);
    return new Loaded(unpack(bundle), factorStore(folder, hadoop, bundle.manifest(Manifest.class)));
  }

  /** All but the factor. */
  public static Bundle pack(Fitted fitted, Tiling tiling) {
    ExactFit fit = fitted.fit();
    Bundle bundle =
        new Bundle(
            new Manifest(
                Manifests.FORMAT_VERSION,
                fitted.solver(),
                fit.rows().rows(),
                fit.duals().columns(),
                Entries.Input.of(fit.rows().inputs().schema()),
                fitted.widths(),
                fit.hyperparameters().kernel().expression(),
                fit.hyperparameters().noiseVariance(),
                fit.jitter(),
                fit.evidence(),
                Entries.MeanFactor.of(fit.basis()),
                Entries.Learning.of(fitted.learning()),
                fitted.seconds(),
                UUID.randomUUID(),
                Arrays.stream(tiling.sizes()).boxed().toList(),
                NoiseStore.entry(fitted.field())));
    NoiseStore.put(bundle, fitted.field());
    new SavedRows(bundle).put(fit.rows());
    return bundle
        .put("duals", fit.duals())
        .put("coefficients", fit.coefficients())
        .put("whitenedBasis", fit.whitenedBasis().orthonormal())
        .put("basisRoot", fit.whitenedBasis().root());
  }

  public static Fitted unpack(Bundle bundle) throws IOException {
    Manifest manifest = bundle.manifest(Manifest.class);
    int count = manifest.rows();
    Schema schema = Entries.Input.schema(manifest.inputs());
    MeanBasis basis = Entries.MeanFactor.basis(manifest.meanTerms());
    ExactFit fit =
        new ExactFit(
            new SavedRows(bundle).observations(schema, count, manifest.outputs()),
            new Hyperparameters(
                KernelExpression.bind(manifest.kernel(), schema), manifest.noiseVariance()),
            basis,
            manifest.jitter(),
            bundle.matrix("duals", count, manifest.outputs()),
            bundle.matrix("coefficients", basis.size(), manifest.outputs()),
            new WhitenedBasis(
                bundle.matrix("whitenedBasis", count, basis.size()),
                bundle.matrix("basisRoot", basis.size(), basis.size())),
            manifest.logMarginalLikelihood());
    return new Fitted(
        fit,
        manifest.columnWidths(),
        manifest.solver(),
        manifest.learning().report(),
        manifest.seconds(),
        NoiseStore.read(manifest.noiseField(), bundle, schema));
  }

  /** The id keeps a loaded model from ever reading the factor of one saved over it. */
  private static FactorStore factorStore(Path folder, Configuration hadoop, Manifest manifest) {
    Tiling tiling =
        Tiling.ofSizes(manifest.tileSizes().stream().mapToInt(Integer::intValue).toArray());
    return new FactorStore(new Path(folder, "factor-" + manifest.factorId()), tiling, hadoop);
  }
}
