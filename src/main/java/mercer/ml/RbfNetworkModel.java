package mercer.ml;

import java.util.Arrays;
import mercer.data.InputType;
import mercer.data.Inputs;
import org.apache.spark.ml.linalg.DenseMatrix;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.util.MLReader;

/** A fitted RBF network. */
public final class RbfNetworkModel extends NetworkModel<RbfNetworkModel>
    implements RbfNetworkParams<RbfNetworkModel> {
  private static final long serialVersionUID = 1L;

  /** Always throws. Spark Connect finds a model's class only if it has this constructor. */
  public RbfNetworkModel() {
    this("", Stages.unfitted());
  }

  RbfNetworkModel(String uid, FittedNetwork state) {
    super(uid, state);
  }

  public static MLReader<RbfNetworkModel> read() {
    return Stages.reader(RbfNetworkModel.class, FittedNetwork::read, RbfNetworkModel::new);
  }

  public static RbfNetworkModel load(String path) {
    return read().load(path);
  }

  /** The weight of each centre. */
  public Vector weights() {
    return centreWeights();
  }

  /** A row for each centre, and a column for each numeric input. */
  public DenseMatrix centerMatrix() {
    Inputs centres = state.network().value().centres();
    double[][] columns = centres.arrays(centres.schema().where(InputType::isNumeric));
    return new DenseMatrix(
        centres.rows(),
        columns.length,
        Arrays.stream(columns).flatMapToDouble(Arrays::stream).toArray());
  }

  @Override
  RbfNetworkRegressor bareEstimator() {
    return new RbfNetworkRegressor(uid());
  }

  @Override
  RbfNetworkModel bare() {
    return new RbfNetworkModel(uid(), state);
  }
}
