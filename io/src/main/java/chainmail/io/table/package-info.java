/** The Parquet tables: their rows, and how a file of them is written and read. */
package chainmail.io.table;
