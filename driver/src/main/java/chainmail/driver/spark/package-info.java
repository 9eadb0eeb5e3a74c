/** Gives each task a device and a line to the driver, on any Spark master. */
package chainmail.driver.spark;
