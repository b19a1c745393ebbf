package mercer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Stream;
import mercer.ml.Bounds;
import mercer.ml.Designs;
import mercer.ml.GaussianProcessRegressor;
import mercer.testing.Frames;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SurrogateCommandsTest {

  @TempDir Path folder;

  private Terminal terminal;

  @BeforeEach
  void open() {
    terminal = new Terminal(folder);
  }

  @AfterAll
  static void close() {
    Terminal.restoreTheSession();
  }

  @Test
  void aDesignIsFittedExplainedAndFollowedUp() throws IOException {
    terminal.json(
        "design --bounds x=0:1,n=1:5:int --bounds kind=a|b --runs 30 --output @design.csv");
    assertThat(terminal.lines("design.csv")).hasSize(31).startsWith("x,n,kind");
    Function<String[], String> simulate =
        run ->
            ","
                + (Math.pow(Double.parseDouble(run[0]) - 0.2, 2)
                    + 0.01 * Integer.parseInt(run[1])
                    + (run[2].equals("a") ? 0.05 : 0))
                + ","
                + run[0];
    Files.write(
        folder.resolve("runs.csv"),
        Stream.concat(
                Stream.of("x,n,kind,cost,size"),
                terminal.lines("design.csv").stream()
                    .skip(1)
                    .map(line -> line + simulate.apply(line.split(",", -1))))
            .toList());
    assertThat(
            terminal
                .json("fit --input @runs.csv --label cost --label size --model @model")
                .get("outputs")
                .get("size")
                .get("rows")
                .asInt())
        .isEqualTo(30);
    assertThat(
            terminal
                .json("evaluate --model @model --input @runs.csv")
                .at("/outputs/cost/rmse")
                .asDouble())
        .isLessThan(1e-3);
    assertThat(
            terminal.json("sensitivity --model @model").at("/outputs/size/firstOrder/x").asDouble())
        .isCloseTo(1, within(0.01));

    terminal.json("suggest --model @model --runs 2 --limit size=0.5: --output @next.csv");
    assertThat(terminal.lines("next.csv").get(0))
        .isEqualTo("x,n,kind,prediction_cost,prediction_size,variance_cost,variance_size");
    assertThat(terminal.lines("next.csv").get(1)).matches("0\\.(50|499)\\d*,1,b,.*");
    Files.writeString(
        folder.resolve("offers.csv"), "id,kind,n,x\n007,b,1,0.20\n008,a,5,0.9\n009,b,2,.21\n");
    Files.writeString(folder.resolve("started.csv"), "x,n,kind\n0.2,1,b\n");
    terminal.json(
        "suggest --model @model --runs 1 --input @offers.csv --pending @started.csv --criterion bound --output @picked.csv");
    assertThat(terminal.lines("picked.csv").get(1)).startsWith("009,b,2,.21,");

    terminal.json("report --model @model --output @report.html");
    assertThat(folder.resolve("report.html")).content().contains("<h2>cost</h2>", "<h2>size</h2>");
    assertThat(terminal.run("report --model @model --output @report.html").err())
        .contains("add --overwrite");
    assertThat(
            terminal.run("suggest --model @model --runs 1 --limit size=3 --output @no.csv").err())
        .contains("LABEL=LOW:HIGH");
  }

  @Test
  void anAssembledVectorIsSuggestedByItsInputs() throws IOException {
    Dataset<Row> runs =
        Designs.sobol(Frames.spark(), Bounds.parse("a=0:1,b=0:1"), 16, 0)
            .selectExpr("*", "a + b as label");
    new Pipeline()
        .setStages(
            new PipelineStage[] {
              new VectorAssembler().setInputCols(new String[] {"a", "b"}).setOutputCol("features"),
              new GaussianProcessRegressor()
            })
        .fit(runs)
        .save(folder + "/assembled");
    terminal.json(
        "suggest --model @assembled --runs 1 --maximize --bounds a=0:1,b=0.25 --output @next.csv");
    assertThat(terminal.lines("next.csv").get(0)).isEqualTo("a,b,prediction,variance");
    assertThat(terminal.lines("next.csv").get(1)).startsWith("1.0,0.25,1.2");
  }
}
