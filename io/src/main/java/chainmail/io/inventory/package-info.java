/** Holds the files of a study's folder against what its manifests say of them. */
package chainmail.io.inventory;
