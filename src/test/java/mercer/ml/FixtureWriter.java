package mercer.ml;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mercer.cli.Main;
import mercer.linalg.TiledCholesky;
import mercer.linalg.Tiling;
import mercer.linalg.Workers;
import mercer.testing.Fixture;
import mercer.testing.Frames;
import mercer.testing.Kind;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Writes the fixtures of the current format version, unless it has any. */
public final class FixtureWriter {
  private static final String RUNS =
      """
      day;wood;load;flow
      14/03/2020;oak;1,5;2,25
      15/03/2020;ash;2,5;4,5
      02/04/2020;oak;-200;3
      03/04/2020;ash;0,5;1,75
      11/04/2020;oak;3;4
      20/04/2020;ash;1;3,25
      01/05/2020;oak;2;3,5
      """;

  /** Only the fit's conventions say how to read these dates, this -200 and this 1,250. */
  private static final String QUERIES =
      """
      day;wood;load
      04/03/2020;ash;1,250
      05/04/2020;oak;-200
      06/04/2020;oak;2
      """;

  private FixtureWriter() {}

  public static void main(String[] unused) throws IOException {
    Path version = Files.createDirectory(Fixture.CURRENT);
    Kind.limitBroadcasts(true);
    Dataset<Row> queries = Kind.rows(1000, 1006);
    queries.coalesce(1).write().parquet(version.resolve("queries").toString());
    for (Kind kind : Kind.values()) {
      Fixture fixture = Fixture.of(kind);
      Model<?> model = kind == Kind.EXACT ? inSmallTiles(kind.fit()) : kind.fit();
      ((MLWritable) model).save(fixture.model().toString());
      Fixture.JSON.writeValue(
          fixture.folder().resolve("expected.json").toFile(),
          new Fixture.Expected(model.getClass().getName(), Fixture.scores(model, queries)));
    }
    Path folder = Files.createDirectory(version.resolve("command-line"));
    Files.writeString(folder.resolve("runs.csv"), RUNS);
    Files.writeString(folder.resolve("queries.csv"), QUERIES);
    run(
        "fit --input @/runs.csv --label flow --model @/model --missing -200 --set handleInvalid=skip"
            + " --set noiseVariance=0.05 --set learnNoise=false",
        folder);
    run("predict --model @/model --input @/queries.csv --output @/expected.csv", folder);
    Frames.spark().stop();
  }

  /** Gives a few rows the several ragged tiles of a large factor. */
  private static Model<?> inSmallTiles(Model<?> model) {
    FittedState state = (FittedState) ((GaussianProcessModel) model).fitted();
    var fit = state.fitted().fit();
    var covariance = fit.covariance(Tiling.fixed(fit.rows().rows(), 12));
    var factor = new FactorCache(fit, TiledCholesky.factor(covariance, Workers.SERIAL, done -> {}));
    return model.copyValues(
        new GaussianProcessModel(model.uid(), new FittedState(state.fitted(), factor)),
        ParamMap.empty());
  }

  private static void run(String command, Path folder) {
    Main.main(command.replace("@", folder.toString()).split(" ", -1));
  }
}
