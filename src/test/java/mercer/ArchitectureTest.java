package mercer;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses SOURCE =
      new ClassFileImporter().importPath(Path.of("target/classes/mercer"));

  private static final List<String> TOP_DOWN =
      List.of(
          "cli",
          "ml",
          "frame",
          "store",
          "cluster",
          "report",
          "surrogate",
          "methods",
          "approx",
          "exact",
          "learn",
          "kernel",
          "spi",
          "data",
          "linalg");

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> "mercer." + name + "..").toArray(String[]::new);
  }

  @Test
  void everyPackageHasItsPlace() {
    classes().should().resideInAnyPackage(packages(TOP_DOWN)).check(SOURCE);
  }

  @Test
  void importsRunDownward() {
    for (int layer = 1; layer < TOP_DOWN.size(); layer++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(TOP_DOWN.subList(layer, layer + 1)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(TOP_DOWN.subList(0, layer)))
          .check(SOURCE);
    }
  }

  @Test
  void theMathsKnowsNoSpark() {
    noClasses()
        .that()
        .resideInAnyPackage(packages(TOP_DOWN.subList(TOP_DOWN.indexOf("report"), TOP_DOWN.size())))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark..", "org.apache.hadoop..")
        .check(SOURCE);
  }

  @Test
  void nothingTiesTheSourceToOneLineOfSpark() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark.sql.classic..", "org.json4s..")
        .check(SOURCE);
  }
}
