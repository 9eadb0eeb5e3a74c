/** Draws the results of the analysis as one HTML file. */
package chainmail.driver.report;
