/** Reads, verifies and writes the gauge files of Chainmail and of other codes. */
package chainmail.io.gaugefile;
