package mercer.frame;

import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mercer.data.InputType;
import mercer.data.Inputs;
import mercer.data.Numbers;
import mercer.data.Schema;
import mercer.data.Symbol;
import mercer.linalg.Matrix;
import org.apache.spark.ml.attribute.Attribute;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.ml.attribute.NumericAttribute;
import org.apache.spark.ml.linalg.DenseVector;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;

/**
 * Builds a DataFrame from a batch on the driver, in the form from which a stage would read that
 * batch again.
 */
public final class FrameBuilder {

  private static final double MICROS_PER_DAY = 86_400e6;

  private final Inputs inputs;
  private final List<StructField> fields = new ArrayList<>();
  private final List<IntFunction<Object>> cells = new ArrayList<>();

  /** With a column for each input. */
  public FrameBuilder(Inputs inputs) {
    this(
        inputs,
        inputs.schema().names(),
        inputs.schema().fields().stream().map(Schema.Field::width).toList());
  }

  /** With these feature columns, which held this many numbers each at the fit. */
  public FrameBuilder(Inputs inputs, List<String> columns, List<Integer> widths) {
    this.inputs = inputs;
    int next = 0;
    for (int index = 0; index < columns.size(); index++) {
      Schema.Field first = inputs.schema().fields().get(next);
      int width =
          columns.size() == widths.size()
              ? widths.get(index)
              : inputs.schema().size() / columns.size();
      if (!first.type().isNumeric()) {
        addSymbols(columns.get(index), next++);
      } else if (width == 1
          && (first.type() == InputType.TIME
              || first.name().equalsIgnoreCase(columns.get(index)))) {
        addNumbers(columns.get(index), next++);
      } else {
        List<Integer> own = IntStream.range(next, next + width).boxed().toList();
        addVectors(
            columns.get(index), own.stream().map(this::attribute).toList(), inputs.arrays(own));
        next += width;
      }
    }
  }

  /** Adds a column of numbers, unless its name is empty or taken. */
  public FrameBuilder with(String name, double[] values) {
    if (!name.isEmpty() && fields.stream().noneMatch(field -> field.name().equals(name))) {
      add(name, DataTypes.DoubleType, Metadata.empty(), row -> values[row]);
    }
    return this;
  }

  /** Adds labels, from a column for each output. */
  public FrameBuilder with(Labels labels, Matrix values) {
    double[][] outputs =
        IntStream.range(0, values.columns()).mapToObj(values::column).toArray(double[][]::new);
    if (labels.packed()) {
      addVectors(
          labels.column(0),
          labels.names().stream().<Attribute>map(NumericAttribute.defaultAttr()::withName).toList(),
          outputs);
    } else {
      IntStream.range(0, outputs.length)
          .forEach(output -> with(labels.column(output), outputs[output]));
    }
    return this;
  }

  /** Turns the columns of these inputs, which must have one each, into whole numbers. */
  public FrameBuilder withWhole(IntPredicate whole) {
    for (int input : inputs.schema().where(InputType.NUMBER::equals)) {
      int place =
          fields.stream()
              .map(StructField::name)
              .toList()
              .indexOf(inputs.schema().names().get(input));
      if (whole.test(input)
          && place >= 0
          && fields.get(place).dataType().equals(DataTypes.DoubleType)) {
        fields.set(
            place, DataTypes.createStructField(fields.get(place).name(), DataTypes.LongType, true));
        cells.set(place, row -> (long) inputs.numbers(input).values()[row]);
      }
    }
    return this;
  }

  public Dataset<Row> build(SparkSession spark) {
    return spark.createDataFrame(
        IntStream.range(0, inputs.rows())
            .mapToObj(
                row -> RowFactory.create(cells.stream().map(cell -> cell.apply(row)).toArray()))
            .toList(),
        DataTypes.createStructType(fields));
  }

  private void addNumbers(String name, int input) {
    Numbers column = inputs.numbers(input);
    double[] values = column.values();
    InputType type = inputs.schema().type(input);
    if (type != InputType.TIME) {
      add(
          name,
          DataTypes.DoubleType,
          type == InputType.CATEGORY ? attribute(input).toMetadata() : Metadata.empty(),
          row -> values[row]);
    } else if (column.isWhole()) {
      add(
          name,
          DataTypes.DateType,
          Metadata.empty(),
          row -> LocalDate.ofEpochDay((long) values[row]));
    } else {
      add(
          name,
          DataTypes.TimestampType,
          Metadata.empty(),
          row -> Instant.EPOCH.plus(Math.round(values[row] * MICROS_PER_DAY), ChronoUnit.MICROS));
    }
  }

  private void addVectors(String name, List<Attribute> attributes, double[][] entries) {
    add(
        name,
        SQLDataTypes.VectorType(),
        new AttributeGroup(name, attributes.toArray(Attribute[]::new)).toMetadata(),
        row -> new DenseVector(Stream.of(entries).mapToDouble(entry -> entry[row]).toArray()));
  }

  private void addSymbols(String name, int input) {
    List<Symbol> values = inputs.symbols(input).values();
    Schema.Field field = inputs.schema().fields().get(input);
    DataType type =
        switch (field.type()) {
          case TEXT -> DataTypes.StringType;
          case ITEMS -> DataType.fromDDL("array<string>");
          case GRAPH -> DataType.fromDDL("struct<labels: array<string>, edges: array<array<int>>>");
          default -> SQLDataTypes.VectorType();
        };
    add(name, type, Metadata.empty(), row -> cell(values.get(row), field.width()));
  }

  private static Object cell(Symbol symbol, int width) {
    if (symbol instanceof Symbol.Graph graph) {
      return RowFactory.create(graph.labels(), graph.edges());
    } else if (symbol instanceof Symbol.Sparse sparse) {
      return new SparseVector(width, sparse.indices(), sparse.values());
    }
    return symbol instanceof Symbol.Text text ? text.value() : ((Symbol.Items) symbol).items();
  }

  private Attribute attribute(int input) {
    Schema.Field field = inputs.schema().fields().get(input);
    if (field.type() != InputType.CATEGORY) {
      return NumericAttribute.defaultAttr().withName(field.name());
    }
    NominalAttribute nominal = NominalAttribute.defaultAttr().withName(field.name());
    return field.labels().isEmpty()
        ? nominal
        : nominal.withValues(field.labels().toArray(String[]::new));
  }

  private void add(String name, DataType type, Metadata metadata, IntFunction<Object> cell) {
    fields.add(DataTypes.createStructField(name, type, true, metadata));
    cells.add(cell);
  }
}
