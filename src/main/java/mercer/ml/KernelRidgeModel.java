package mercer.ml;

import mercer.methods.Network;
import org.apache.spark.ml.linalg.DenseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.util.MLReader;

/** A fitted kernel ridge regression, which predicts the intercept plus Σ aᵢ k(x, xᵢ). */
public final class KernelRidgeModel extends NetworkModel<KernelRidgeModel>
    implements KernelRidgeParams<KernelRidgeModel> {
  private static final long serialVersionUID = 1L;

  /** Always throws. Spark Connect finds a model's class only if it has this constructor. */
  public KernelRidgeModel() {
    this("", Stages.unfitted());
  }

  KernelRidgeModel(String uid, FittedNetwork state) {
    super(uid, state);
  }

  public static MLReader<KernelRidgeModel> read() {
    return Stages.reader(KernelRidgeModel.class, FittedNetwork::read, KernelRidgeModel::new);
  }

  public static KernelRidgeModel load(String path) {
    return read().load(path);
  }

  /** The aᵢ, in the order of the rows that were fitted. */
  public Vector dualCoefficients() {
    return centreWeights();
  }

  /**
   * The weight of each input or basis function, if the kernel is one {@code linear} or {@code
   * basis}.
   */
  public Vector primalWeights() {
    Network network = state.network().value();
    return new DenseVector(
        network.kernel().prepare(network.centres()).primal(network.weights().values()));
  }

  @Override
  KernelRidgeRegressor bareEstimator() {
    return new KernelRidgeRegressor(uid());
  }

  @Override
  KernelRidgeModel bare() {
    return new KernelRidgeModel(uid(), state);
  }
}
