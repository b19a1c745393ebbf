/** The HTML report: what validation shows, the verdict on it, and the page. */
package mercer.report;
