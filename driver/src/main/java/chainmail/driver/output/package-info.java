/** Prints a command's result as a table, CSV or JSON. */
package chainmail.driver.output;
