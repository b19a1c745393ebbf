/** Mercer's public API: pipeline stages, their params and summaries, and kernel factories. */
package mercer.ml;
