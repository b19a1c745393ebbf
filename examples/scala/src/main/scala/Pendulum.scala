import mercer.ml.{GaussianProcessModel, GaussianProcessRegressor}
import org.apache.spark.sql.SparkSession

/** A pendulum's period in seconds, by its length in metres and its swing in radians. */
object Pendulum {
  def period(length: Double, swing: Double): Double = {
    val means = Iterator.iterate((1.0, math.cos(swing / 2))) { case (a, b) =>
      ((a + b) / 2, math.sqrt(a * b))
    }
    2 * math.Pi * math.sqrt(length / 9.81) / means.drop(6).next()._1
  }

  /** A surrogate for lengths of 0.5 to 2 and swings of up to 2. */
  def surrogate(spark: SparkSession): GaussianProcessModel = {
    import spark.implicits._
    val runs = for {
      length <- (2 to 8).map(_ / 4.0)
      swing <- (0 to 8).map(_ / 4.0)
    } yield (length, swing, period(length, swing))

    new GaussianProcessRegressor()
      .setFeaturesCols("length", "swing")
      .setLabelCol("period")
      .fit(runs.toDF("length", "swing", "period"))
  }
}
