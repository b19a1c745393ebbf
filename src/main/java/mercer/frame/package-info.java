/** DataFrames to batches and back. */
package mercer.frame;
