/** Scheduling on Spark: shared values, sums over blocks and cancellation. No maths. */
package mercer.cluster;
