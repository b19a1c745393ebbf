package mercer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import mercer.ml.MercerModel;
import mercer.testing.Frames;
import mercer.testing.Subprocess;
import org.apache.spark.ml.PipelineModel;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Dates, times, categories and missing values, from the fit to the other commands. */
class ColumnsTest {
  private static final String UNLEARNED =
      " --set kernel=rbf(length=3)*categorical() --set maxIter=0 --set noiseVariance=1e-6";
  private static final String FIT = "fit --input @log.csv --label y --model @m" + UNLEARNED;
  private static final String HEADER = "day;at;rig;flow;spare;y\n";

  /** The label of the fourth row, at 03/04/2020, 09.30.00, rig 2 and flow 3.25. */
  private static final double LABEL = 2.5;

  private static final String TYPED =
      "select date'2020-04-03' as day, 9.5d as at, '2' as rig, 3.25d as flow";

  @TempDir static Path folder;
  private static Terminal terminal;
  private static Subprocess fitted;

  @BeforeAll
  static void fit() throws IOException {
    terminal = new Terminal(folder);
    terminal.write(
        "log.csv",
        table(
                HEADER,
                i ->
                    String.format(
                        Locale.ROOT,
                        "%02d/04/2020;%02d.30.00;%d;%d,25;;%d,5",
                        i == 0 ? 12 : i,
                        3 * (i % 5),
                        1 + i % 2,
                        i % 4,
                        i * i % 7))
            + "01/04/2020;10.00.00;1;-200,0;;1\n01/04/2020;11.00.00;1;-200;;-200\n");
    fitted =
        terminal.run(
            FIT
                + " --json --date-format dd/MM/yyyy --missing -200 --categorical rig --set handleInvalid=skip");
  }

  @AfterAll
  static void restoreTheSession() {
    Terminal.restoreTheSession();
  }

  private static String table(String header, IntFunction<String> row) {
    return IntStream.range(0, 12).mapToObj(row).collect(Collectors.joining("\n", header, "\n"));
  }

  private static List<String> predict(String input) throws IOException {
    terminal.json("predict --model @m --output @out.csv --overwrite --input @" + input);
    return terminal.lines("out.csv");
  }

  private static double prediction(String line) {
    String[] cells = line.split(",", -1);
    return Double.parseDouble(cells[cells.length - 2]);
  }

  @Test
  void fitSaysHowItReadEachColumn() throws IOException {
    assertThat(fitted.err()).contains("'spare' has no value", "2 of 14 rows were skipped");
    assertThat(new ObjectMapper().readTree(fitted.out()).get("columns"))
        .extracting(JsonNode::asText)
        .containsExactly(
            "date, dd/MM/yyyy",
            "time of day in hours, HH.mm.ss",
            "text",
            "number, decimal comma",
            "number, decimal comma",
            "empty, left out");
  }

  @Test
  void theModelIsAPipelineThatScoresTypedColumns() {
    PipelineModel model = PipelineModel.load(folder + "/m");
    assertThat(((MercerModel) model.stages()[0]).inputTypes())
        .containsExactly("time", "number", "text", "number");
    assertThat(Frames.column(model.transform(Frames.spark().sql(TYPED)), "prediction")[0])
        .isCloseTo(LABEL, within(1e-3));
  }

  @Test
  void predictReadsAsTheFitDid() throws IOException {
    terminal.write(
        "new.csv", "FLOW;Day;at;rig\n3,250;03/04/2020;09.30.00;2\n-200;03/04/2020;09.30.00;2\n");
    List<String> lines = predict("new.csv");
    assertThat(lines.get(1)).startsWith("\"3,250\",03/04/2020,09.30.00,2,");
    assertThat(prediction(lines.get(1))).isCloseTo(LABEL, within(1e-3));
    assertThat(lines.get(2)).isEqualTo("-200,03/04/2020,09.30.00,2,,");
  }

  @Test
  void anotherDateFormatIsAnErrorUntilItIsGiven() throws IOException {
    terminal.write("us.csv", "flow,day,at,rig\n3.250,04/03/2020,9.5,2.0\n1,04/13/2020,9.5,2\n");
    assertThat(terminal.error("predict --model @m --input @us.csv --output @none.csv"))
        .contains("line 3", "dd/MM/yyyy", "--date-format");
    assertThat(prediction(predict("us.csv --date-format day=MM/dd/yyyy").get(1)))
        .isCloseTo(LABEL, within(1e-3));
  }

  @Test
  void parquetIsReadLikeTextAndPassesThrough() throws IOException {
    Frames.spark()
        .sql(
            "select * from values ('03/04/2020', 9.5d, 2, 3.25d), ('03/04/2020', 9.5d, 2, -200d) as t(day, at, rig, flow)")
        .coalesce(1)
        .write()
        .parquet(folder + "/typed");
    List<String> lines = predict("typed");
    assertThat(prediction(lines.get(1))).isCloseTo(LABEL, within(1e-3));
    assertThat(lines.get(2)).isEqualTo("03/04/2020,9.5,2,-200.0,,");
    assertThat(
            terminal.error(
                "predict --model @m --input @typed --output @none.csv --set handleInvalid=error"))
        .contains("1 row has missing or infinite values (1 in 'flow')");
  }

  @Test
  void whatDesignAndSuggestWriteReadsBack() throws IOException {
    terminal.json(
        "design --runs 4 --output @design.csv --bounds day=2020-04-01:2020-04-12,at=0:12,rig=1|2,flow=0:3:int");
    assertThat(predict("design.csv").subList(1, 5))
        .allMatch(line -> line.matches("2020-04-\\d\\d,[^,]+,[^,]+,\\d,.+,.+"));
    terminal.json("suggest --model @m --runs 1 --output @next.csv --pending @design.csv");
    double suggested = prediction(terminal.lines("next.csv").get(1));
    String again = "next.csv --set predictionCol=again --set varianceCol=spread";
    assertThat(prediction(predict(again).get(1))).isCloseTo(suggested, within(1e-6));
  }

  @Test
  void suggestAndReportReadAsTheFitDid() throws IOException {
    terminal.write(
        "offers.csv", HEADER + "02/04/2020;01.30.00;1;-200;;\n05/04/2020;07.30.00;1;1,5;;\n");
    terminal.json("suggest --model @m --runs 1 --input @offers.csv --output @best.csv");
    assertThat(terminal.lines("best.csv").get(1)).startsWith("05/04/2020,07.30.00,1,");
    terminal.json("report --model @m --input @log.csv --output @report.html");
    assertThat(folder.resolve("report.html")).content().contains("2020-04-");
  }

  @Test
  void doubtfulDatesAndMissingValuesAreErrors() {
    String fit = FIT + " --overwrite --missing -200";
    assertThat(terminal.error(fit)).contains("'12/04/2020'", "--date-format dd/MM/yyyy");
    assertThat(terminal.error(fit + " --date-format dd/MM/yyyy"))
        .contains("line 14", "2 rows have", "(2 in 'flow', 1 in 'y')", "handleInvalid=skip");
  }

  @Test
  void fitWarnsOfDoubtfulInputsAndPredictOfRespeltOnes() throws IOException {
    terminal.write(
        "leaky.csv",
        table(
            "run,name,metal,x,cost,y\n",
            i ->
                String.join(
                    ",",
                    String.valueOf(i + 1),
                    "trial" + i,
                    i % 2 == 0 ? "steel" : "brass",
                    String.valueOf(i % 5),
                    String.valueOf(Math.exp(i * i % 7)),
                    String.valueOf(i * i % 7))));
    Subprocess fit = terminal.run("fit --input @leaky.csv --label y --model @w --set maxIter=0");
    assertThat(fit.err().lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("'run' looks like an identifier"),
            line -> assertThat(line).contains("'name' looks like an identifier"),
            line -> assertThat(line).contains("'cost' gives the label 'y' away"));
    terminal.write("respelt.csv", "run,name,metal,x,cost,y\n1,a,Steel,1,1,1\n");
    assertThat(terminal.run("evaluate --model @w --input @respelt.csv").err())
        .contains("'Steel', which is not the same category as the fit's 'steel'");
  }

  /** This text is what the first format holds, and must stay readable. */
  @Test
  void savedConventionsOfVersionOneLoadAndLaterOnesAreRefused() throws IOException {
    String saved =
        """
        {"formatVersion": 1, "delimiter": ";", "decimal": "COMMA", "thousands": true,
         "missing": ["?"], "dateFormats": {"day": "MM/dd/yyyy"}, "categories": {"rig": ["1"]}}
        """;
    PipelineModel.load(folder + "/m").save(folder + "/old");
    terminal.write("old/columns.json", saved);
    terminal.write("old.csv", "day;at;rig;flow;y\n04/03/2020;9,5;2;3,250;2,5\n?;1;2;1.000;1\n");
    JsonNode scores = terminal.json("evaluate --model @old --input @old.csv");
    assertThat(scores.get("rows").asInt()).isEqualTo(1);
    assertThat(scores.get("rmse").asDouble()).isLessThan(1e-3);
    terminal.write("old/columns.json", saved.replace(": 1,", ": 2,"));
    assertThat(terminal.error("evaluate --model @old --input @old.csv")).contains("later release");
  }
}
