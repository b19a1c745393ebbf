/** The saved format, and writes that cannot lose what they replace. */
package mercer.store;
