/** Turns a study's rows into estimates of physical quantities, and checks their health. */
package chainmail.driver.analysis;
