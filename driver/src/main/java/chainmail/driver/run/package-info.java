/** What the driver does for {@code run} and {@code measure}, from the checks to the last commit. */
package chainmail.driver.run;
