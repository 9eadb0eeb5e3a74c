/** The entry point. */
package chainmail.driver;
