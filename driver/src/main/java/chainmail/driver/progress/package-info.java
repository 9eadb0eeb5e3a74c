/** Tells the user how far a run has come. */
package chainmail.driver.progress;
