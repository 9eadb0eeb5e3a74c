/** The faults of input that every module reports in the same way. */
package chainmail.io;
