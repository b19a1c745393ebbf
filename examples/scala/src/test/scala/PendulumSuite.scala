import org.apache.spark.sql.SparkSession
import org.scalatest.BeforeAndAfterAll
import org.scalatest.funsuite.AnyFunSuite

class PendulumSuite extends AnyFunSuite with BeforeAndAfterAll {
  private lazy val spark = SparkSession
    .builder()
    .master("local[2]")
    .config("spark.ui.enabled", false)
    .config("spark.driver.host", "127.0.0.1")
    .getOrCreate()
  private lazy val model = Pendulum.surrogate(spark)

  private def score(length: Double, swing: Double): (Double, Double) = {
    import spark.implicits._
    val query = Seq((length, swing)).toDF("length", "swing")
    model.transform(query).select("prediction", "variance").as[(Double, Double)].head()
  }

  override def afterAll(): Unit = spark.stop()

  test("the surrogate is within a millisecond between its runs") {
    val (prediction, _) = score(1.1, 0.9)
    assert(math.abs(prediction - Pendulum.period(1.1, 0.9)) < 1e-3)
  }

  test("the variance grows away from the runs") {
    val (_, inside) = score(1.1, 0.9)
    val (_, outside) = score(5, 0.9)
    assert(outside > 100 * inside)
  }
}
