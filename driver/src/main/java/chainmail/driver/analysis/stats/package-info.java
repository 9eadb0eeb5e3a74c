/** The Gamma method for correlated samples, which knows no physics and no Spark. */
package chainmail.driver.analysis.stats;
