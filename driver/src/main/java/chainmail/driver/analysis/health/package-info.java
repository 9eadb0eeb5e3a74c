/** The health checks, their verdicts and the table {@code checks}. */
package chainmail.driver.analysis.health;
