/** Immutable batches of inputs and observations. */
package mercer.data;
