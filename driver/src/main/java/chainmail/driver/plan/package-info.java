/** Holds a study against its folder, and divides the work that is left. */
package chainmail.driver.plan;
