/** A study's folder: commits, checkpoints and kept fields, each stored exactly once. */
package chainmail.io.store;
