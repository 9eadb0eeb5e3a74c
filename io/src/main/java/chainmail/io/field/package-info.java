/** Gauge fields in host memory, and the little arithmetic that their files need. */
package chainmail.io.field;
