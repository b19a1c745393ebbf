package mercer.ml;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import mercer.cluster.BlockMatrices;
import mercer.data.Inputs;
import mercer.data.Schema;
import mercer.exact.Joint;
import mercer.frame.Roles;
import mercer.frame.Scorer;
import mercer.frame.TrainingFrame;
import mercer.kernel.KernelBlocks;
import mercer.kernel.KernelExpression;
import mercer.linalg.Tiling;
import org.apache.spark.mllib.linalg.distributed.BlockMatrix;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/**
 * Kernel matrices as Spark {@link BlockMatrix} objects, whose blocks the executors compute when
 * they are used. Row i belongs to row i of its DataFrame, which is read once, when the matrix is
 * made. Instances are immutable.
 *
 * <pre>{@code
 * BlockMatrix gram = KernelMatrix.of("rbf(length=0.5)").gram(runs);
 * }</pre>
 */
public final class KernelMatrix {
  /** A larger block would not fit in Kryo's default buffer. */
  private static final int MAX_BLOCK_SIZE = 2800;

  private static final int BLOCK_SIZE = 1024;
  private static final int CHECKED_ROWS = 500;

  private final String kernel;

  /** The inputs of the model whose kernel it is. */
  private final TrainingFrame.@Nullable Layout fitted;

  private final List<String> columns;
  private final int blockSize;

  private KernelMatrix(
      String kernel, TrainingFrame.@Nullable Layout fitted, List<String> columns, int blockSize) {
    this.kernel = kernel;
    this.fitted = fitted;
    this.columns = columns;
    this.blockSize = blockSize;
  }

  /**
   * For a kernel expression, on the column {@code features}, in blocks of 1,024 rows. Nothing is
   * learned: omitted lengths and variances are 1.
   */
  public static KernelMatrix of(String kernel) {
    KernelExpression.checkSyntax(Objects.requireNonNull(kernel, "The kernel is null"));
    if (KernelExpression.isAuto(kernel)) {
      throw new IllegalArgumentException(
          "A kernel matrix needs a written kernel; fit a model with auto, and use KernelMatrix.of(model)");
    }
    return new KernelMatrix(kernel, null, List.of("features"), BLOCK_SIZE);
  }

  /** For a kernel from the factories in {@link Kernels}. */
  public static KernelMatrix of(Kernel kernel) {
    return of(kernel.toString());
  }

  /** For the learned kernel of a model, without its noise, on the model's feature columns. */
  public static KernelMatrix of(GaussianProcessModel model) {
    return new KernelMatrix(
        model.summary().kernel(), model.layout(), Stages.roles(model).features(), BLOCK_SIZE);
  }

  /** The same on other columns, of any type that a model can read. */
  public KernelMatrix on(String... featuresCols) {
    if (featuresCols.length == 0) {
      throw new IllegalArgumentException("Name at least one column of inputs");
    }
    return new KernelMatrix(kernel, fitted, List.of(featuresCols), blockSize);
  }

  /** The same with this many rows and columns in a block. */
  public KernelMatrix withBlockSize(int size) {
    if (size < 1 || size > MAX_BLOCK_SIZE) {
      throw new IllegalArgumentException(
          "The block size must be from 1 to " + MAX_BLOCK_SIZE + ", but is " + size);
    }
    return new KernelMatrix(kernel, fitted, columns, size);
  }

  /** The symmetric matrix k(rows, rows), with both of its triangles. */
  public BlockMatrix gram(Dataset<?> rows) {
    Inputs inputs = read(rows, Schema.NONE);
    return matrix(
        rows,
        KernelBlocks.gram(KernelExpression.bind(kernel, inputs.schema()), inputs, tiling(inputs)));
  }

  /** The matrix k(rows, columns). */
  public BlockMatrix cross(Dataset<?> rows, Dataset<?> columns) {
    Inputs left = read(rows, Schema.NONE);
    Inputs right = read(columns, left.schema());
    List<String> names = left.schema().names();
    List<String> others = right.schema().names();
    if (names.size() != others.size()) {
      throw new IllegalArgumentException(
          "The rows have " + names.size() + " inputs, but the columns have " + others.size());
    }
    for (int input = 0; input < names.size(); input++) {
      Schema.Field one = left.schema().fields().get(input);
      Schema.Field other = right.schema().fields().get(input);
      if (one.width() != other.width()
          || (one.type() != other.type()
              && !(one.type().isNumeric() && other.type().isNumeric()))) {
        throw new IllegalArgumentException(
            "The rows have the input " + one + ", but the columns have " + other);
      }
    }
    if (left.schema().reorders(right.schema())) {
      throw new IllegalArgumentException(
          "The rows have the inputs "
              + names
              + ", but the columns have them in the order "
              + others);
    }
    return matrix(
        rows,
        KernelBlocks.cross(
            KernelExpression.bind(kernel, left.schema()),
            left,
            tiling(left),
            right,
            tiling(right)));
  }

  /** Looks for asymmetry and negative eigenvalues on a fixed sample of up to 500 of the rows. */
  public KernelCheck check(Dataset<?> rows) {
    Inputs sample = read(rows.orderBy(functions.rand(0)).limit(CHECKED_ROWS), Schema.NONE);
    return KernelCheck.of(
        Joint.prior(KernelExpression.bind(kernel, sample.schema()), sample).covariance());
  }

  /** The kernel's prior on the inputs of a DataFrame, of which a few rows are read if need be. */
  Distribution prior(Dataset<Row> frame) {
    TrainingFrame.Layout layout = reader(frame).layoutByWidth(frame);

    return new Distribution(
        roles(),
        layout.inputs(),
        layout.widths(),
        KernelExpression.bind(kernel, layout.inputs()),
        null);
  }

  private Roles roles() {
    return Roles.ofInputs("The kernel's inputs", columns);
  }

  private TrainingFrame reader(Dataset<?> frame) {
    return new TrainingFrame(frame.schema(), roles());
  }

  private Inputs read(Dataset<?> frame, Schema like) {
    if (fitted == null) {
      return reader(frame)
          .collect(frame.toDF(), Capacity.distributedRows(), like, Capacity::tooManyToDistribute)
          .rows()
          .inputs();
    }
    return new Scorer(roles(), Map.of())
        .collect(frame.toDF(), fitted.inputs(), fitted.widths(), Capacity.distributedRows(), false)
        .orElseThrow(Capacity::tooManyToDistribute)
        .inputs();
  }

  private Tiling tiling(Inputs inputs) {
    return Tiling.fixed(inputs.rows(), blockSize);
  }

  private BlockMatrix matrix(Dataset<?> frame, KernelBlocks blocks) {
    return BlockMatrices.of(frame.sparkSession().sparkContext(), blocks, blockSize);
  }
}
