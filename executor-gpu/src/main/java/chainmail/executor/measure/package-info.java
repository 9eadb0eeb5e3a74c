/** The kinds of measurement. */
package chainmail.executor.measure;
