/** The commands: their options, and how they print results. */
package chainmail.driver.cli;
