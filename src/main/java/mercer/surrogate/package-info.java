/** Designs, the choice of the next runs, and sensitivity. */
package mercer.surrogate;
