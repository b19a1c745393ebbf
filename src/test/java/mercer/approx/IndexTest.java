package mercer.approx;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import mercer.data.Schema;
import mercer.kernel.KernelExpression;
import mercer.linalg.Workers;
import mercer.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IndexTest {
  private static final Workers TWO = new Workers(2);

  private static Index index(Shards shards, String kernel, int cellRows) {
    Ranked all = shards.sample(1).sorted();
    Schema schema = all.rows().inputs().schema();
    Metric metric = Metric.of(KernelExpression.bind(kernel, schema), schema).orElseThrow();
    return new Index(metric, shards.cut(new Cuts(metric, all, all.size(), cellRows)));
  }

  /** Each row's label is its index. */
  private static Shards numbered(double[][] x) {
    return Shards.of(
        Samples.observations(x, IntStream.range(0, x.length).asDoubleStream().toArray()), 0, TWO);
  }

  private static List<double[]> found(Index index, double[][] queries, int... counts) {
    double[][] labels = new double[queries.length][];
    index.visit(
        Samples.inputs(queries),
        query -> Gap.NONE,
        counts,
        TWO,
        (query, rows) -> labels[query] = rows.rows().targets().column(0));
    return List.of(labels);
  }

  @ParameterizedTest
  @ValueSource(ints = {40, 700, 100_000})
  void neighboursAreThoseOfAFullSortWhateverTheCells(int cellRows) {
    double[][] x = Samples.uniform(5000, 3, 1);
    double[][] queries = Samples.affine(Samples.uniform(40, 3, 2), 1.4, -0.2);
    double[] lengths = {0.1, 1, 5};
    List<double[]> found =
        found(index(numbered(x), "rbf(length=[0.1, 1, 5])", cellRows), queries, 30);
    for (int query = 0; query < queries.length; query++) {
      double[] point = queries[query];
      ToDoubleFunction<Integer> distance =
          row ->
              IntStream.range(0, 3)
                  .mapToDouble(k -> Math.pow((x[row][k] - point[k]) / lengths[k], 2))
                  .sum();
      assertThat(found.get(query))
          .containsExactly(
              IntStream.range(0, x.length)
                  .boxed()
                  .sorted(Comparator.comparingDouble(distance))
                  .limit(30)
                  .mapToDouble(row -> row)
                  .toArray());
    }
  }

  @Test
  void tiesOnAGridWithCopiesGoTheSameWayInAnyCells() {
    double[][] x =
        IntStream.range(0, 6000)
            .mapToObj(i -> new double[] {i % 20 * 0.1, i / 20 % 15 * 0.1})
            .toArray(double[][]::new);
    double[][] queries = Arrays.copyOf(x, 50);
    List<double[]> few = found(index(numbered(x), "rbf()", 100_000), queries, 50, 10, 10);
    assertThat(found(index(numbered(x), "rbf()", 60), queries, 50, 10, 10))
        .containsExactlyElementsOf(few);
    few.forEach(rows -> assertThat(rows).hasSize(70).doesNotHaveDuplicates());
  }

  @Test
  void copiesOfARowAreSampledOneByOne() {
    double[][] x =
        IntStream.range(0, 20_000).mapToObj(i -> new double[] {i % 4}).toArray(double[][]::new);
    Ranked sample = Shards.of(Samples.observations(x, new double[x.length]), 0, TWO).sample(0.1);
    for (int value = 0; value < 4; value++) {
      double wanted = value;
      // Binomial, with a mean of 500 and a deviation of 21.
      assertThat(
              Arrays.stream(sample.rows().inputs().numbers(0).values())
                  .filter(v -> v == wanted)
                  .count())
          .isBetween(420L, 580L);
    }
  }
}
